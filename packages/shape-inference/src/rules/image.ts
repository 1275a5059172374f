import { multiply, product } from "../extent/arithmetic.js";
import { floorDivide } from "../extent/division.js";
import type { Extent } from "../extent/expression.js";
import type { NodeContext } from "../infer/node-context.js";
import type { Rules, ShapeRule } from "../rule.js";
import {
  entry,
  extentsFrom,
  ofType,
  shape3,
  shape4,
  shapeOfRankAtLeast,
  withoutFlops,
} from "./common.js";

function divideEvenly(node: NodeContext, extent: Extent, divisor: Extent): Extent {
  if (typeof extent === "number" && typeof divisor === "number" && extent % divisor !== 0) {
    node.fail(`${extent} is not a multiple of ${divisor}`);
  }
  return floorDivide(extent, divisor);
}

const gridSample: ShapeRule = {
  shapes(node) {
    const rank = shapeOfRankAtLeast(node, node.input(0).shape ? 0 : 1, 3).length;
    const [image, grid] = [node.shape(0, rank), node.shape(1, rank)];
    const batch = node.same(entry(image, 0), entry(grid, 0), "the batch sizes");
    return [[batch, entry(image, 1), ...grid.slice(1, -1)]];
  },
};

export const imageRules: Rules = {
  GridSample: gridSample,
  "com.microsoft.GridSample": gridSample,
  AffineGrid: {
    needsValues: [1],
    shapes(node) {
      const [batch, , ...image] = extentsFrom(node, 1);
      if (batch === undefined || image.length < 2) return node.fail("size needs 4 or 5 entries");
      return [[node.same(batch, shape3(node, 0)[0], "the batch sizes"), ...image, image.length]];
    },
  },
  Col2Im: {
    needsValues: [1, 2],
    shapes(node) {
      const [batch, rows] = shape3(node, 0);
      const channels = divideEvenly(node, rows, product(extentsFrom(node, 2)));
      return [[batch, channels, ...extentsFrom(node, 1)]];
    },
  },
  ...withoutFlops({
    DepthToSpace: {
      shapes(node) {
        const [batch, channels, ...image] = shape4(node, 0);
        const block = node.attributes.positive("blocksize");
        const larger = image.map((extent) => multiply(extent, block));
        return [[batch, divideEvenly(node, channels, block * block), ...larger]];
      },
    },
    SpaceToDepth: {
      shapes(node) {
        const [batch, channels, ...image] = shape4(node, 0);
        const block = node.attributes.positive("blocksize");
        const smaller = image.map((extent) => divideEvenly(node, extent, block));
        return [[batch, multiply(channels, block * block), ...smaller]];
      },
    },
    ImageDecoder: {
      ...ofType("UINT8"),
      shapes(node) {
        const isGrey = node.attributes.string("pixel_format", "RGB") === "Grayscale";
        return [[...node.freshShape(2), isGrey ? 1 : 3]];
      },
    },
  }),
};
