/* The geometry of a window that slides over the spatial axes, for convolutions and pools. */
import { add, multiply, subtract } from "../extent/arithmetic.js";
import { maximum, minimum } from "../extent/comparison.js";
import { ceilDivide, floorDivide, modulo } from "../extent/division.js";
import { type Extent, highOf } from "../extent/expression.js";
import type { NodeContext } from "../infer/node-context.js";
import type { Shape } from "../tensor.js";
import { entry, requireLength } from "./common.js";

interface WindowAxis {
  /** The kernel's extent once dilated. */
  readonly reach: Extent;
  readonly stride: number;
  readonly padBefore: number;
  readonly padding: number;
}

/** An attribute with one entry for each axis, or several. */
export function perAxis(
  node: NodeContext,
  name: string,
  length: number,
  fallback: number,
): readonly number[] {
  const given = node.attributes.integers(name, []);
  if (given.length === 0) return new Array<number>(length).fill(fallback);
  if (fallback > 0 && given.some((value) => value < 1)) node.fail(`${name} must be positive`);
  return requireLength(node, name, given, length);
}

function windowAxes(node: NodeContext, kernel: Shape): WindowAxis[] {
  const rank = kernel.length;
  const strides = perAxis(node, "strides", rank, 1);
  const dilations = perAxis(node, "dilations", rank, 1);
  const pads = autoPad(node) === "VALID" ? [] : perAxis(node, "pads", 2 * rank, 0);
  return kernel.map((extent, axis) => ({
    reach: add(multiply(subtract(extent, 1), entry(dilations, axis)), 1),
    stride: entry(strides, axis),
    padBefore: pads[axis] ?? 0,
    padding: (pads[axis] ?? 0) + (pads[axis + rank] ?? 0),
  }));
}

const autoPad = (node: NodeContext): string => node.attributes.string("auto_pad", "NOTSET");

/** How many positions the window takes along each axis. */
export function windowPositions(node: NodeContext, image: Shape, kernel: Shape): Shape {
  requireLength(node, "the kernel", kernel, image.length);
  const roundsUp = node.attributes.flag("ceil_mode");
  return windowAxes(node, kernel).map(({ reach, stride, padBefore, padding }, axis) => {
    const extent = entry(image, axis);
    if (autoPad(node).startsWith("SAME")) return ceilDivide(extent, stride);
    const travel = subtract(add(extent, padding), reach);
    const positions = add((roundsUp ? ceilDivide : floorDivide)(travel, stride), 1);
    if (highOf(positions) < 1) node.fail(`a window of ${reach} does not fit extent ${extent}`);
    if (!roundsUp) return positions;
    // With VALID the specification rounds down even so, and runtimes up.
    if (autoPad(node) === "VALID") return modulo(travel, stride) === 0 ? positions : node.fresh();
    // A last window that would start in the padding is dropped.
    const starts = ceilDivide(add(extent, padBefore), stride);
    return maximum(minimum(positions, starts), subtract(positions, 1));
  });
}

/** The extents of the image whose windows have the given positions. */
export function windowCoverage(node: NodeContext, positions: Shape, kernel: Shape): Shape {
  requireLength(node, "the kernel", kernel, positions.length);
  const extras = perAxis(node, "output_padding", kernel.length, 0);
  return windowAxes(node, kernel).map(({ reach, stride, padding }, axis) => {
    const count = entry(positions, axis);
    const covered = add(multiply(subtract(count, 1), stride), add(reach, entry(extras, axis)));
    const isSame = autoPad(node).startsWith("SAME");
    return isSame ? minimum(multiply(count, stride), covered) : subtract(covered, padding);
  });
}
