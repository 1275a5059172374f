import { add, multiply, subtract } from "../extent/arithmetic.js";
import { choose, clamp, isAtMost, less, maximum, minimum } from "../extent/comparison.js";
import { ceilDivide } from "../extent/division.js";
import { type Extent, highOf, lowOf } from "../extent/expression.js";
import { bytesOf } from "../infer/cost.js";
import type { NodeContext } from "../infer/node-context.js";
import type { Rules, ShapeRule } from "../rule.js";
import { isNumeric, type Shape, type Tensor, type Values } from "../tensor.js";
import { elementAt, tabulate } from "../values.js";
import {
  entry,
  extentsFrom,
  indices,
  listOperand,
  mapAxes,
  requireLength,
  withoutFlops,
} from "./common.js";

/** The bytes of an operator that reads only the part of its input that it writes. */
export const partialReadBytes = (_: NodeContext, outputs: readonly Tensor[]): Extent =>
  multiply(2, bytesOf(outputs[0]));

export interface Span {
  readonly start: Extent;
  readonly step: number;
  readonly length: Extent;
}

/** An index counted from the front and clamped. Exporters use huge ones to mean an end. */
function position(index: Extent, extent: Extent, low: number, high: Extent): Extent {
  if (lowOf(index) >= Math.min(highOf(extent), Number.MAX_SAFE_INTEGER)) return high;
  if (highOf(index) < -Math.min(highOf(extent), Number.MAX_SAFE_INTEGER)) return minimum(low, high);
  const forwards = (): Extent => minimum(index, high);
  const backwards = (): Extent => clamp(add(index, extent), low, high);
  if (isAtMost(0, index)) return forwards();
  return highOf(index) < 0 ? backwards() : choose(less(index, 0), backwards(), forwards());
}

function span(extent: Extent, from: Extent, to: Extent, step: number): Span {
  const last = step > 0 ? extent : subtract(extent, 1);
  const start = position(from, extent, 0, last);
  const end = position(to, extent, step > 0 ? 0 : -1, last);
  const distance = maximum(step > 0 ? subtract(end, start) : subtract(start, end), 0);
  const stride = Math.min(Math.abs(step), 2 ** 48);
  return { start, step, length: ceilDivide(distance, stride) };
}

/** For each axis its span, or undefined where that is unknown. */
export function spans(node: NodeContext): (Span | undefined)[] {
  const shape = node.shape(0);
  const starts = listOperand(node, "starts", 1) ?? node.fail("the starts are missing");
  const list = (name: string, index: number, fallback: Values = []): Values =>
    requireLength(node, name, listOperand(node, name, index) ?? fallback, starts.length);
  const ends = list("ends", 2);
  const axes = list("axes", 3, indices(starts.length));
  const steps = list(
    "steps",
    4,
    starts.map(() => 1),
  );
  if (steps.includes(0)) node.fail("a step is 0");
  if (!isNumeric(axes)) return shape.map(() => undefined);
  const sliced = node.axes(axes, shape.length);
  return shape.map((extent, axis) => {
    const index = sliced.indexOf(axis);
    if (index < 0) return { start: 0, step: 1, length: extent };
    const [from, to, step] = [starts[index], ends[index], steps[index]];
    const isKnown = from !== undefined && to !== undefined && typeof step === "number";
    return isKnown ? span(extent, from, to, step) : undefined;
  });
}

const slice: ShapeRule = {
  needsValues: [1, 2, 3, 4],
  shapes: (node) => [spans(node).map((found) => found?.length ?? node.fresh())],
  values(node, shape) {
    if (!node.input(0).values) return undefined;
    const found = spans(node);
    const starts = found.map((axis) => axis?.start);
    if (!isNumeric(starts)) return undefined;
    return tabulate(shape, (at) =>
      elementAt(
        node.input(0),
        at.map((index, axis) => entry(starts, axis) + index * (found[axis]?.step ?? 1)),
      ),
    );
  },
  bytes: partialReadBytes,
};

function padded(node: NodeContext): Shape {
  const shape = node.shape(0);
  const axes = node.has(3) ? node.numbers(3) : indices(shape.length);
  if (!axes) return node.freshShape(shape.length);
  const pads = listOperand(node, "pads", 1) ?? node.attributes.integers("paddings");
  requireLength(node, "pads", pads, 2 * axes.length);
  return mapAxes(shape, node.axes(axes, shape.length), (extent, index) => {
    const [before, after] = [pads[index], pads[index + axes.length]];
    return before === undefined || after === undefined
      ? node.fresh()
      : add(extent, add(before, after));
  });
}

/** Vectors only, which is how shapes and lists of pads get padded. */
function paddedValues(node: NodeContext, shape: readonly number[]): Values | undefined {
  const { values } = node.input(0);
  const before = listOperand(node, "pads", 1)?.[0];
  if (!values || shape.length !== 1 || typeof before !== "number") return undefined;
  if (node.attributes.string("mode", "constant") !== "constant") return undefined;
  const filler = node.has(2) ? node.input(2).values?.[0] : node.attributes.number("value", 0);
  return tabulate(shape, ([index = 0]) =>
    index >= before && index - before < values.length ? values[index - before] : filler,
  );
}

function centreCropped(node: NodeContext): Shape {
  const shape = node.shape(0);
  const axes = node.axes(node.attributes.integers("axes", indices(shape.length)), shape.length);
  const sizes = requireLength(node, "shape", extentsFrom(node, 1), axes.length);
  return mapAxes(shape, axes, (_, index) => entry(sizes, index));
}

export const slicingRules: Rules = withoutFlops({
  Slice: slice,
  Pad: { needsValues: [1, 3], shapes: (node) => [padded(node)], values: paddedValues },
  CenterCropPad: { needsValues: [1], shapes: (node) => [centreCropped(node)] },
});
