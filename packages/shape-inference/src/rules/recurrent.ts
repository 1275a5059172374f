import { multiply } from "../extent/arithmetic.js";
import type { Extent } from "../extent/expression.js";
import type { NodeContext } from "../infer/node-context.js";
import type { Rules, ShapeRule } from "../rule.js";
import type { ProductWork } from "../work.js";
import { shape3 } from "./common.js";

interface Sizes {
  readonly steps: Extent;
  readonly batch: Extent;
  readonly features: Extent;
  readonly hidden: Extent;
  readonly directions: number;
}

const isBatchFirst = (node: NodeContext): boolean => node.attributes.flag("layout");

function sizes(node: NodeContext): Sizes {
  const [first, second, features] = shape3(node, 0);
  const [steps, batch] = isBatchFirst(node) ? [second, first] : [first, second];
  const { attributes } = node;
  return {
    steps,
    batch,
    features,
    hidden: attributes.has("hidden_size") ? attributes.integer("hidden_size") : shape3(node, 2)[2],
    directions: attributes.get("direction") === "bidirectional" ? 2 : 1,
  };
}

function statesOf(node: NodeContext): Extent[][] {
  const { steps, batch, hidden, directions } = sizes(node);
  const state = isBatchFirst(node) ? [batch, directions, hidden] : [directions, batch, hidden];
  return [state.toSpliced(isBatchFirst(node) ? 1 : 0, 0, steps), state, state];
}

/** `stages` lists how many gates each product of a step serves. */
function cell(stages: (node: NodeContext) => number[], quantized = false): ShapeRule {
  return {
    shapes(node) {
      const { features } = sizes(node);
      node.same(features, shape3(node, 1)[quantized ? 1 : 2], "the input's and weights' features");
      return statesOf(node);
    },
    work(node) {
      const { steps, batch, features, hidden, directions } = sizes(node);
      const product = (
        rows: Extent,
        gates: number,
        depth: Extent,
        repeats: Extent,
      ): ProductWork => ({
        kind: "product",
        rows,
        columns: multiply(gates, hidden),
        depth,
        repeats: multiply(directions, repeats),
        left: { dtype: quantized ? "UINT8" : node.type(0) },
        right: { dtype: node.type(1), transposed: !quantized },
        resultType: node.type(0),
      });
      // The inputs of all steps are projected at once; only the state has to wait.
      const gates = stages(node).reduce((a, b) => a + b);
      return [
        product(multiply(steps, batch), gates, features, 1),
        ...stages(node).map((count) => product(batch, count, hidden, steps)),
      ];
    },
  };
}

/** An LSTM that attends to a memory after each step, and takes the result as part of its input. */
const attendingCell: ShapeRule = {
  shapes: statesOf,
  work(node) {
    const { steps, batch, directions } = sizes(node);
    const [, memories, memoryDepth] = shape3(node, 11);
    const operand = { dtype: node.type(0) };
    const repeats = multiply(directions, steps);
    const step = { kind: "product", rows: batch, repeats, left: operand, right: operand } as const;
    const byWeights = (index: number, transposed = false): ProductWork => {
      const [, first, second] = shape3(node, index);
      const [depth, columns] = transposed ? [second, first] : [first, second];
      return { ...step, columns, depth, right: { ...operand, transposed } };
    };
    return [
      { ...byWeights(9), rows: multiply(batch, memories), repeats: directions },
      byWeights(1, true),
      byWeights(2, true),
      byWeights(8),
      { ...step, batch, rows: 1, columns: memoryDepth, depth: memories },
      ...(node.has(13) ? [byWeights(13)] : []),
    ];
  },
};

export const recurrentRules: Rules = {
  RNN: cell(() => [1]),
  GRU: cell((node) => (node.attributes.flag("linear_before_reset") ? [3] : [2, 1])),
  LSTM: cell(() => [4]),
  "com.microsoft.AttnLSTM": attendingCell,
  "com.microsoft.DynamicQuantizeLSTM": cell(() => [4], true),
};
