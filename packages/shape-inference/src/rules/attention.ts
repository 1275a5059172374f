import { add, multiply, product } from "../extent/arithmetic.js";
import { floorDivide } from "../extent/division.js";
import type { Extent } from "../extent/expression.js";
import type { NodeContext } from "../infer/node-context.js";
import type { Rules, ShapeRule } from "../rule.js";
import { attentionWork, cachesAndScores, type Heads, mergedOutput } from "./attention-heads.js";
import { likeInput, shape3, shape4 } from "./common.js";

/** An input as [batch, heads, length, size], whether or not its heads are packed into one axis. */
function splitHeads(
  node: NodeContext,
  index: number,
  countName: string,
): readonly [Extent, Extent, Extent, Extent] {
  if (node.shape(index).length === 4) return shape4(node, index);
  const [batch, length, width] = shape3(node, index);
  const count = node.attributes.positive(countName);
  return [batch, count, length, floorDivide(width, count)];
}

function heads(node: NodeContext, pastIndex?: number): Heads {
  const [batch, queryHeads, queries, querySize] = splitHeads(node, 0, "q_num_heads");
  const [, keyHeads, keys, keySize] = splitHeads(node, 1, "kv_num_heads");
  const past = pastIndex !== undefined && node.has(pastIndex) ? shape4(node, pastIndex)[2] : 0;
  return {
    batch,
    queryHeads,
    keyHeads,
    queries,
    keys: add(past, keys),
    keySize: node.same(querySize, keySize, "the head sizes of queries and keys"),
    valueSize: splitHeads(node, 2, "kv_num_heads")[3],
  };
}

const attention: ShapeRule = {
  types: (node) => [node.type(0), node.type(0), node.type(2)],
  shapes(node) {
    const found = heads(node, 4);
    const shape = node.shape(0);
    const output = shape.length === 4 ? shape.with(3, found.valueSize) : mergedOutput(found);
    return [output, ...cachesAndScores(found)];
  },
  work: (node) => attentionWork(heads(node, 4), node.type(0)),
};

const linearAttention: ShapeRule = {
  types: (node) => [node.type(0), node.type(node.has(3) ? 3 : 0)],
  shapes(node) {
    const found = heads(node);
    return [mergedOutput(found), [found.batch, found.keyHeads, found.keySize, found.valueSize]];
  },
  // At each step every key head updates its state, and every query head reads one.
  flops(node) {
    const { batch, queries, queryHeads, keyHeads, keySize, valueSize } = heads(node);
    const passes = node.attributes.string("update_rule", "gated_delta").includes("delta") ? 2 : 1;
    return product([
      2,
      batch,
      queries,
      add(queryHeads, multiply(passes, keyHeads)),
      keySize,
      valueSize,
    ]);
  },
};

export const attentionRules: Rules = {
  Attention: attention,
  LinearAttention: linearAttention,
  "com.microsoft.LinearAttention": linearAttention,
  RotaryEmbedding: likeInput,
};
