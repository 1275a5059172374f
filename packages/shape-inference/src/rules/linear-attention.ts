/* Recurrences that keep a matrix for each head, which every token updates and then reads. */
import { multiply, product, subtract } from "../extent/arithmetic.js";
import { maximum } from "../extent/comparison.js";
import { ceilDivide, floorDivide } from "../extent/division.js";
import type { Extent } from "../extent/expression.js";
import type { NodeContext } from "../infer/node-context.js";
import type { Rules, ShapeRule } from "../rule.js";
import type { ProductWork } from "../work.js";
import type { Heads } from "./attention-heads.js";
import { depthwiseWork, inWindow } from "./causal-convolution.js";
import { inMicrosoftDomain, shape3, shape4 } from "./common.js";

/** `keyHeads` counts the states, and `queries` the steps. */
type Recurrence = Omit<Heads, "keys">;

/** The delta rule also reads the state with the key, to correct what it holds there. */
function recurrenceWork(node: NodeContext, sizes: Recurrence, isDelta: boolean): ProductWork[] {
  const { batch, queries, queryHeads, keyHeads, keySize, valueSize } = sizes;
  const operand = { dtype: node.type(0) };
  const step = (rows: Extent, depth: Extent): ProductWork => ({
    kind: "product",
    rows,
    columns: valueSize,
    depth,
    batch: multiply(batch, keyHeads),
    repeats: queries,
    left: operand,
    right: operand,
    note: "one product of a linear attention, token by token",
  });
  return [
    ...(isDelta ? [step(1, keySize)] : []),
    { ...step(keySize, 1), beta: 1 },
    step(ceilDivide(queryHeads, keyHeads), keySize),
  ];
}

const hasDeltaRule = (node: NodeContext): boolean =>
  node.attributes.string("update_rule", "gated_delta").includes("delta");

function linearSizes(node: NodeContext): Recurrence {
  const [batch, queries, width] = shape3(node, 0);
  const queryHeads = node.attributes.positive("q_num_heads");
  const keyHeads = node.attributes.positive("kv_num_heads");
  const keySize = floorDivide(width, queryHeads);
  const valueSize = floorDivide(shape3(node, 2)[2], keyHeads);
  return { batch, queries, queryHeads, keyHeads, keySize, valueSize };
}

const linearAttention: ShapeRule = {
  types: (node) => [node.type(0), node.type(node.has(3) ? 3 : 0)],
  shapes(node) {
    const { batch, queries, queryHeads, keyHeads, keySize, valueSize } = linearSizes(node);
    return [
      [batch, queries, multiply(maximum(queryHeads, keyHeads), valueSize)],
      inWindow(node, [batch, keyHeads, keySize, valueSize]),
    ];
  },
  work: (node) => recurrenceWork(node, linearSizes(node), hasDeltaRule(node)),
};

/** The axes that count tokens: one if the sequences are packed, and else two. */
const tokenAxes = (node: NodeContext): Extent[] => node.shape(0).slice(0, node.has(2) ? -2 : -1);

function deltaState(node: NodeContext): readonly [Extent, Extent, Extent, Extent] {
  if (node.has(6) || !node.has(2)) return shape4(node, 6);
  const batch = node.has(3) ? subtract(node.extent(3, 0), 1) : node.extent(0, 0);
  return [batch, node.extent(2, -2), node.extent(2, -1), node.extent(0, -1)];
}

const gatedDeltaNet: ShapeRule = {
  types: (node) => [node.type(0), "FLOAT", "FLOAT"],
  shapes(node) {
    const state = deltaState(node);
    return [[...tokenAxes(node), state[1], state[2]], state, [state[0], node.fresh()]];
  },
  work(node) {
    const [batch, heads, valueSize, keySize] = deltaState(node);
    const queries = ceilDivide(product(tokenAxes(node)), batch);
    const sizes = { batch, queries, queryHeads: heads, keyHeads: heads, keySize, valueSize };
    return recurrenceWork(node, sizes, hasDeltaRule(node));
  },
};

/** A causal convolution and a state-space recurrence, over one sequence. */
const mamba: ShapeRule = {
  types: (node) => [node.type(0), node.type(1), "FLOAT", node.type(0), "FLOAT"],
  shapes(node) {
    const [state, tokens] = [shape4(node, 2), node.extent(0, 0)];
    const output = [tokens, multiply(state[1], state[3])];
    return [output, node.shape(1), state, [tokens, node.extent(3, 0)], output];
  },
  work(node) {
    const [[, heads, keySize, valueSize], queries] = [shape4(node, 2), node.extent(0, 0)];
    const sizes = { batch: 1, queries, queryHeads: heads, keyHeads: heads, keySize, valueSize };
    return [depthwiseWork(node, queries, 3), ...recurrenceWork(node, sizes, false)];
  },
};

export const linearAttentionRules: Rules = {
  LinearAttention: linearAttention,
  ...inMicrosoftDomain({
    LinearAttention: linearAttention,
    GatedDeltaNet: gatedDeltaNet,
    Mamba2Verify: mamba,
  }),
};
