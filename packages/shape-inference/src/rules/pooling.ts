import { multiply, product } from "../extent/arithmetic.js";
import { elementsOf } from "../infer/cost.js";
import type { NodeContext } from "../infer/node-context.js";
import type { Rules, ShapeRule } from "../rule.js";
import type { Shape } from "../tensor.js";
import {
  entry,
  extentsFrom,
  forEach,
  inMicrosoftDomain,
  requireLength,
  shape2,
  shape4,
  shapeOfRankAtLeast,
} from "./common.js";
import { windowCoverage, windowPositions } from "./window.js";

const kernelOf = (node: NodeContext): Shape => node.attributes.integers("kernel_shape");

/** The shape with its spatial extents changed. */
function mapImage(node: NodeContext, shape: Shape, change: (image: Shape) => Shape): Shape {
  const first = node.attributes.flag("channels_last") ? 1 : 2;
  const rank = shape.length - 2;
  return shape.toSpliced(first, rank, ...change(shape.slice(first, first + rank)));
}

function throughWindow(node: NodeContext, change: typeof windowPositions): Shape {
  const kernel = kernelOf(node);
  return mapImage(node, node.shape(0, kernel.length + 2), (image) => change(node, image, kernel));
}

const pool: ShapeRule = {
  types: (node) => [node.type(0), "INT64"],
  shapes(node) {
    const shape = throughWindow(node, windowPositions);
    return [shape, shape];
  },
  flops: (node, [output]) => multiply(elementsOf(output), product(kernelOf(node))),
};

const globalPool: ShapeRule = {
  shapes: (node) => [mapImage(node, shapeOfRankAtLeast(node, 0, 2), (image) => image.map(() => 1))],
  flops: (node) => elementsOf(node.input(0)),
};

export const poolingRules: Rules = {
  ...forEach("AveragePool LpPool MaxPool", pool),
  ...forEach("GlobalAveragePool GlobalLpPool GlobalMaxPool", globalPool),
  MaxUnpool: {
    needsValues: [2],
    shapes: (node) => [node.has(2) ? extentsFrom(node, 2) : throughWindow(node, windowCoverage)],
  },
  MaxRoiPool: {
    shapes(node) {
      const pooled = requireLength(
        node,
        "pooled_shape",
        node.attributes.integers("pooled_shape"),
        2,
      );
      return [[shape2(node, 1)[0], shape4(node, 0)[1], ...pooled]];
    },
  },
  RoiAlign: {
    shapes(node) {
      const regions = node.same(
        shape2(node, 1)[0],
        entry(node.shape(2, 1), 0),
        "the region counts",
      );
      const size = ["output_height", "output_width"].map((name) =>
        node.attributes.integer(name, 1),
      );
      return [[regions, shape4(node, 0)[1], ...size]];
    },
  },
  ...inMicrosoftDomain({ QLinearAveragePool: pool, QLinearGlobalAveragePool: globalPool }),
};
