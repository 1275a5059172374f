import { giveUp } from "../errors.js";
import { product } from "../extent/arithmetic.js";
import { isDifferent } from "../extent/comparison.js";
import { floorDivide } from "../extent/division.js";
import { type Expression, type Extent, isSame } from "../extent/expression.js";
import type { NodeContext } from "../infer/node-context.js";
import { limits } from "../limits.js";
import type { Rules, ShapeRule } from "../rule.js";
import { formatShape, isNumeric, type Shape } from "../tensor.js";
import { elementAt, tabulate } from "../values.js";
import { entry, indices, listOperand, requireLength, withoutFlops } from "./common.js";

/** The factors of each side that the other lacks, which spares expanding their products. */
function cancel(a: Shape, b: Shape): [Extent[], Extent[]] {
  const rest = [...b];
  const kept = a.filter((extent) => {
    const match = rest.findIndex((other) => isSame(other, extent));
    if (match >= 0) rest.splice(match, 1);
    return match < 0;
  });
  return [kept, rest];
}

/** Conditions are written with min and max, so this finds `Where(condition, -1, size)`. */
const isChoiceOfMarker = (target: Expression): boolean =>
  target.low < 0 &&
  target.terms.some(({ atoms }) => atoms.some(({ kind }) => kind === "min" || kind === "max"));

function targetExtent(node: NodeContext, target: Extent | undefined, axis: number): Extent {
  if (target === undefined) return node.fresh();
  // An expression is taken as a size, never as one of the markers 0 and -1, unless it is a choice.
  if (typeof target === "object") return isChoiceOfMarker(target) ? node.fresh() : target;
  if (target < -1) node.fail(`${target} is not an extent`);
  if (target !== 0 || node.attributes.flag("allowzero")) return target;
  const { shape } = node.input(0);
  if (!shape) return node.fresh();
  return shape[axis] ?? node.fail(`the 0 at position ${axis} has no extent to copy`);
}

function reshaped(node: NodeContext): Shape {
  const targets = listOperand(node, "shape", 1) ?? node.fail("the target shape is missing");
  const target = targets.map((extent, axis) => targetExtent(node, extent, axis));
  const open = target.indexOf(-1);
  if (open !== target.lastIndexOf(-1)) node.fail("the target has more than one -1");
  if (open >= 0 && targets.includes(0) && node.attributes.flag("allowzero")) {
    node.fail("with allowzero, a target cannot hold both 0 and -1");
  }
  const { shape } = node.input(0);
  if (!shape) return open < 0 ? target : target.with(open, node.fresh());
  const misfit = (): never => node.fail(`the elements do not fit ${formatShape(target)}`);
  if (open < 0) {
    const fits = !isNumeric(shape) || !isNumeric(target) || product(shape) === product(target);
    return fits ? target : misfit();
  }
  const [given, taken] = cancel(shape, target.toSpliced(open, 1)).map(product) as [Extent, Extent];
  const isEmpty = shape.includes(0) && target.includes(0);
  if (taken === 0) misfit();
  if (typeof given === "number" && typeof taken === "number" && given % taken !== 0) {
    // Any extent fits an empty tensor.
    return isEmpty ? target.with(open, node.fresh()) : misfit();
  }
  return target.with(open, floorDivide(given, taken));
}

function squeezed(node: NodeContext): Shape {
  const shape = node.shape(0);
  const axes = listOperand(node, "axes", 1);
  if (!axes?.length) {
    // A symbol may be 1, and runtimes disagree on whether an empty list means all axes or none.
    if (!shape.every((extent) => (extent === 1 && !axes) || isDifferent(extent, 1))) giveUp();
    return shape.filter((extent) => extent !== 1);
  }
  if (!isNumeric(axes)) return node.freshShape(Math.max(shape.length - axes.length, 0));
  const removed = axes.map((axis) => node.axis(axis, shape.length));
  for (const axis of removed) node.same(entry(shape, axis), 1, `axis ${axis} and a squeezed one`);
  return shape.filter((_, axis) => !removed.includes(axis));
}

function unsqueezed(node: NodeContext): Shape {
  const shape = [...node.shape(0)];
  const axes = listOperand(node, "axes", 1) ?? node.fail("the axes are missing");
  const rank = shape.length + axes.length;
  if (!isNumeric(axes) || rank > limits.rank) return node.freshShape(rank);
  for (const axis of node.axes(axes, rank).sort((a, b) => a - b)) shape.splice(axis, 0, 1);
  return shape;
}

function flattened(node: NodeContext): Shape {
  if (!node.input(0).shape) return node.freshShape(2);
  const shape = node.shape(0);
  const given = node.attributes.integer("axis", 1);
  const axis = given === shape.length ? given : node.axis(given, shape.length);
  return [product(shape.slice(0, axis)), product(shape.slice(axis))];
}

/** An operator that gives the same elements, in the same order, another shape. */
const view = (shape: (node: NodeContext) => Shape, needsValues?: number[]): ShapeRule => ({
  needsValues,
  shapes: (node) => [shape(node)],
  values: (node) => node.input(0).values,
  bytes: () => 0,
});

export function permutation(node: NodeContext): readonly number[] {
  if (!node.attributes.has("perm")) return indices(node.shape(0).length).reverse();
  const order = node.attributes.integers("perm");
  requireLength(node, "perm", order, node.input(0).shape?.length ?? order.length);
  return node.axes(order, order.length);
}

const transpose: ShapeRule = {
  shapes(node) {
    const order = permutation(node);
    const shape = node.shape(0, order.length);
    return [order.map((axis) => entry(shape, axis))];
  },
  values(node, shape) {
    const order = permutation(node);
    const sources = indices(order.length).map((axis) => order.indexOf(axis));
    return tabulate(shape, (position) =>
      elementAt(
        node.input(0),
        sources.map((axis) => entry(position, axis)),
      ),
    );
  },
};

export const reshapingRules: Rules = withoutFlops({
  Identity: { outputs: (node) => [node.input(0)], bytes: () => 0 },
  Reshape: view(reshaped, [1]),
  Squeeze: view(squeezed, [1]),
  Unsqueeze: view(unsqueezed, [1]),
  Flatten: view(flattened),
  Transpose: transpose,
});
