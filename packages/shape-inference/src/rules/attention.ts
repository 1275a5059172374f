import { add } from "../extent/arithmetic.js";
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

function heads(node: NodeContext): Heads {
  const [batch, queryHeads, queries, querySize] = splitHeads(node, 0, "q_num_heads");
  const [, keyHeads, keys, keySize] = splitHeads(node, 1, "kv_num_heads");
  const past = node.has(4) ? shape4(node, 4)[2] : 0;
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
    const found = heads(node);
    const shape = node.shape(0);
    const output = shape.length === 4 ? shape.with(3, found.valueSize) : mergedOutput(found);
    return [output, ...cachesAndScores(found)];
  },
  work: (node) => attentionWork(heads(node), node.type(0)),
};

export const attentionRules: Rules = {
  Attention: attention,
  RotaryEmbedding: likeInput,
};
