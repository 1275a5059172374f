import { giveUp } from "../errors.js";
import { maximum, minimum } from "../extent/comparison.js";
import { type Extent, isInteger } from "../extent/expression.js";
import { elementsOf } from "../infer/cost.js";
import type { NodeContext } from "../infer/node-context.js";
import { limits } from "../limits.js";
import type { Rules, ShapeRule } from "../rule.js";
import { isNumeric, type Shape, type Values } from "../tensor.js";
import { convert, elementAt, tabulate } from "../values.js";
import {
  axisAttribute,
  entry,
  forEach,
  indices,
  likeInput,
  listOperand,
  ofType,
  shapeOfRankAtLeast,
} from "./common.js";
import { arithmetic, type Binary } from "./scalar-arithmetic.js";

const perInputElement = { flops: (node: NodeContext): Extent => elementsOf(node.input(0)) };

const keepsAxes = (node: NodeContext): boolean => node.attributes.flag("keepdims", true);

function withoutAxes(node: NodeContext, axes: readonly number[]): Shape {
  const shape = node.shape(0);
  return keepsAxes(node)
    ? shape.map((extent, axis) => (axes.includes(axis) ? 1 : extent))
    : shape.filter((_, axis) => !axes.includes(axis));
}

export function reducedAxes(node: NodeContext): readonly number[] {
  const axes = listOperand(node, "axes", 1) ?? [];
  const rank = node.shape(0).length;
  if (axes.length === 0) return node.attributes.flag("noop_with_empty_axes") ? [] : indices(rank);
  return isNumeric(axes) ? axes.map((axis) => node.axis(axis, rank)) : giveUp();
}

function reducedShape(node: NodeContext): Shape {
  const axes = listOperand(node, "axes", 1) ?? [];
  const reducesAll = axes.length === 0 && !node.attributes.flag("noop_with_empty_axes");
  if (reducesAll && !keepsAxes(node)) return [];
  if (isNumeric(axes)) return withoutAxes(node, reducedAxes(node));
  const shape = node.shape(0);
  if (keepsAxes(node)) return shape.map((extent) => (extent === 1 ? 1 : node.fresh()));
  return node.freshShape(Math.max(shape.length - axes.length, 0));
}

function fold(node: NodeContext, values: Values, operation: Binary): Extent | undefined {
  // The order of a floating-point sum is the runtime's choice, so only whole numbers are folded.
  const isExact = (value: Extent | undefined): value is Extent =>
    value !== undefined && isInteger(value);
  if (values.length === 0) return undefined;
  return values.reduce((a, b) => {
    const result = isExact(a) && isExact(b) ? operation(a, b, node) : undefined;
    return result === undefined ? undefined : convert(result, node.type(0));
  });
}

const reduce: ShapeRule = {
  needsValues: [1],
  shapes: (node) => [reducedShape(node)],
  ...perInputElement,
};

const followed = (operation: Binary): ShapeRule => ({
  ...reduce,
  values(node) {
    const input = node.input(0);
    if (!input.values || !isNumeric(input.shape)) return undefined;
    const axes = reducedAxes(node);
    const kept = input.shape.map((extent, axis) => (axes.includes(axis) ? 1 : extent));
    const reduced = input.shape.map((extent, axis) => (axes.includes(axis) ? extent : 1));
    return tabulate(kept, (base) => {
      const at = (offset: readonly number[]): number[] =>
        base.map((index, axis) => index + entry(offset, axis));
      const group = tabulate(reduced, (offset) => elementAt(input, at(offset)));
      return fold(node, group, operation);
    });
  },
});

/** Vectors no longer than a shape, such as the sizes of a pyramid's levels. */
const cumulative = (operation: Binary): ShapeRule => ({
  ...likeInput,
  values(node, shape) {
    const { values } = node.input(0);
    const isPlain = !node.attributes.flag("exclusive") && !node.attributes.flag("reverse");
    if (!values || shape.length !== 1 || values.length > limits.rank || !isPlain) return undefined;
    return values.map((_, index) => fold(node, values.slice(0, index + 1), operation));
  },
});

const lossShape = (node: NodeContext): Shape =>
  node.attributes.string("reduction", "mean") === "none" ? node.shape(1) : [];

export const reductionRules: Rules = {
  ...forEach("ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMean ReduceSumSquare", reduce),
  ReduceSum: followed(arithmetic("+")),
  ReduceProd: followed(arithmetic("*")),
  ReduceMin: followed((a, b) => minimum(a, b)),
  ReduceMax: followed((a, b) => maximum(a, b)),
  ...forEach("ArgMax ArgMin", {
    ...ofType("INT64"),
    shapes: (node) => [withoutAxes(node, [axisAttribute(node, node.shape(0).length, 0)])],
    ...perInputElement,
  }),
  CumSum: cumulative(arithmetic("+")),
  CumProd: cumulative(arithmetic("*")),
  Det: { shapes: (node) => [shapeOfRankAtLeast(node, 0, 2).slice(0, -2)], ...perInputElement },
  NegativeLogLikelihoodLoss: { shapes: (node) => [lossShape(node)], ...perInputElement },
  SoftmaxCrossEntropyLoss: {
    shapes: (node) => [lossShape(node), node.input(0).shape],
    ...perInputElement,
  },
};
