/* Depthwise convolutions along a sequence, which carry its last values over to the next call. */
import { multiply, product, subtract } from "../extent/arithmetic.js";
import type { Extent } from "../extent/expression.js";
import type { NodeContext } from "../infer/node-context.js";
import type { Rules, ShapeRule } from "../rule.js";
import type { Shape } from "../tensor.js";
import type { ProductWork } from "../work.js";
import { inMicrosoftDomain, shape2, shape3, shapeOfRankAtLeast } from "./common.js";

/** Every channel's taps, at each of so many positions. */
export const depthwiseWork = (node: NodeContext, positions: Extent, weights = 1): ProductWork => ({
  kind: "product",
  rows: positions,
  columns: 1,
  depth: product(node.shape(weights).slice(1)),
  batch: node.extent(weights, 0),
  left: { dtype: node.type(0) },
  right: { dtype: node.type(weights), transposed: true },
  note: "the GEMM equivalent of a convolution",
});

/** A state, or one for each of the last few tokens if the node keeps those. */
export function inWindow(node: NodeContext, state: Shape): Shape {
  const window = node.attributes.integer("state_window", 0);
  return window > 0 ? [window, ...state] : state;
}

const captured = (node: NodeContext, batch: Extent): Shape => [
  batch,
  node.attributes.integer("state_update_capacity", 0),
  node.extent(1, 0),
];

function carriedState(node: NodeContext, output: Shape): Shape {
  const { attributes } = node;
  const reach = multiply(subtract(node.extent(1, -1), 1), attributes.positive("dilation", 1));
  const length = attributes.integer("state_length", 0) || reach;
  const isLast = attributes.flag("channels_last");
  const state = output.with(isLast ? 1 : -1, length);
  const isSwapped = attributes.integer("state_channels_last", -1) === Number(!isLast);
  return inWindow(node, isSwapped ? [...state.slice(0, 1), ...state.slice(1).reverse()] : state);
}

const causalConvolution: ShapeRule = {
  shapes(node) {
    const input = shapeOfRankAtLeast(node, 0, 3);
    const selected = node.attributes.integer("input_channels", 0);
    const output = selected > 0 ? input.with(-1, selected) : input;
    return [output, carriedState(node, output), captured(node, node.extent(0, 0))];
  },
  work(node) {
    const input = shapeOfRankAtLeast(node, 0, 3);
    const isLast = node.attributes.flag("channels_last");
    return [depthwiseWork(node, product(isLast ? input.slice(0, 2) : input.toSpliced(1, 1)))];
  },
};

const packedConvolution: ShapeRule = {
  shapes: (node) => [shape2(node, 0), shape3(node, 4), captured(node, node.extent(4, 0))],
  work: (node) => [depthwiseWork(node, node.extent(0, 0))],
};

export const causalConvolutionRules: Rules = {
  CausalConvWithState: causalConvolution,
  ...inMicrosoftDomain({
    CausalConvWithState: causalConvolution,
    VarlenCausalConvWithState: packedConvolution,
  }),
};
