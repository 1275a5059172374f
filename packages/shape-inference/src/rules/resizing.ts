import { maximum, minimum } from "../extent/comparison.js";
import type { Extent } from "../extent/expression.js";
import { realArithmetic, toInteger } from "../extent/real.js";
import type { NodeContext } from "../infer/node-context.js";
import type { Rules } from "../rule.js";
import type { Shape, Values } from "../tensor.js";
import { entry, extentsFrom, indices, mapAxes, requireLength } from "./common.js";

/** Runtimes multiply in single precision, so 10 × 0.7 is 7 and not 6. */
const times = (extent: Extent, scale: Extent): Extent =>
  realArithmetic("*", "float32", extent, scale);

function resizedAxes(node: NodeContext, count: number): [Shape, readonly number[]] {
  if (!node.attributes.has("axes")) return [node.shape(0, count), indices(count)];
  const shape = node.shape(0);
  const axes = requireLength(node, "axes", node.attributes.integers("axes"), count);
  return [shape, node.axes(axes, shape.length)];
}

function scaled(node: NodeContext, scales: Values): Shape {
  const [shape, axes] = resizedAxes(node, scales.length);
  // The specification scales the cropped region and runtimes the whole, so neither is stated.
  const crops = node.attributes.get("coordinate_transformation_mode") === "tf_crop_and_resize";
  const region = crops && node.has(1) ? node.values(1) : undefined;
  return mapAxes(shape, axes, (extent, index) => {
    const scale = scales[index];
    const isCropped = region && (region[index] !== 0 || region[index + axes.length] !== 1);
    return scale === undefined || isCropped
      ? node.fresh()
      : toInteger("floor", times(extent, scale));
  });
}

function sized(node: NodeContext, sizes: Shape): Shape {
  const [shape, axes] = resizedAxes(node, sizes.length);
  const policy = node.attributes.string("keep_aspect_ratio_policy", "stretch");
  if (policy === "stretch") return mapAxes(shape, axes, (_, index) => entry(sizes, index));
  const ratios = axes.map((axis, index) =>
    realArithmetic("/", "float32", entry(sizes, index), entry(shape, axis)),
  );
  const scale = policy === "not_larger" ? minimum(...ratios) : maximum(...ratios);
  return mapAxes(shape, axes, (extent) =>
    toInteger("floor", realArithmetic("+", "float64", times(extent, scale), 0.5)),
  );
}

function resized(node: NodeContext): Shape {
  if (node.opset < 11) return scaled(node, node.values(1));
  // Before opset 13 the input that is not used is an empty tensor.
  const hasSizes = node.has(3) && node.values(3).length > 0;
  return hasSizes ? sized(node, extentsFrom(node, 3)) : scaled(node, node.values(2));
}

function upsampleScales(node: NodeContext): Values {
  const { attributes } = node;
  if (node.has(1)) return node.values(1);
  if (attributes.has("scales")) return attributes.numbers("scales");
  return [1, 1, attributes.number("height_scale"), attributes.number("width_scale")];
}

export const resizingRules: Rules = {
  Resize: { needsValues: [1, 2, 3], shapes: (node) => [resized(node)] },
  Upsample: { needsValues: [1], shapes: (node) => [scaled(node, upsampleScales(node))] },
};
