/* The geometry of the windows that convolutions and pools slide. */
import { perAxis } from "@kernelpick/shape-inference/stepwise";
import {
  add,
  type Extent,
  entry,
  floorDivide,
  maximum,
  multiply,
  type Shape,
  subtract,
} from "../extents.js";
import type { WindowAxis } from "../graph/value.js";
import type { Node } from "./node.js";

export const windowAttributes = "auto_pad dilations kernel_shape pads strides";

/** A transposed convolution's window slides over its result, and a negative `after` extends that. */
export function windowOf(node: Node, kernel: Shape, transposed = false): WindowAxis[] {
  const { context, attributes } = node;
  const rank = kernel.length;
  const [strides, dilations] = [
    perAxis(context, "strides", rank, 1),
    perAxis(context, "dilations", rank, 1),
  ];
  const mode = node.choice(
    "auto_pad",
    { NOTSET: "given", "": "given", VALID: "none", SAME_UPPER: "upper", SAME_LOWER: "lower" },
    "NOTSET",
  );
  const pads = mode === "given" ? perAxis(context, "pads", 2 * rank, 0) : [];
  const isDerived = mode === "upper" || mode === "lower" || attributes.has("output_shape");
  const [image, positions] = transposed
    ? [node.shape(), context.shape(0)]
    : [context.shape(0), node.shape()];
  return kernel.map((size, axis) => {
    const [stride, dilation] = [entry(strides, axis), entry(dilations, axis)];
    const reach = add(multiply(subtract(size, 1), dilation), 1);
    const covered = add(multiply(subtract(entry(positions, axis + 2), 1), stride), reach);
    const excess = subtract(covered, entry(image, axis + 2));
    const extra = transposed ? entry(perAxis(context, "output_padding", rank, 0), axis) : 0;
    const total = maximum(add(excess, extra), 0);
    const half = floorDivide(total, 2);
    const before: Extent = isDerived
      ? mode === "upper"
        ? half
        : subtract(total, half)
      : (pads[axis] ?? 0);
    const after = isDerived ? subtract(total, before) : (pads[axis + rank] ?? 0);
    return { stride, dilation, before, after: transposed ? subtract(excess, before) : after };
  });
}
