/* They choose a sparse attention's keys, by scoring every query head against blocks of keys. */
import { add, multiply, product, subtract } from "../extent/arithmetic.js";
import { ceilDivide, floorDivide } from "../extent/division.js";
import type { Extent } from "../extent/expression.js";
import type { NodeContext } from "../infer/node-context.js";
import type { Rules, ShapeRule } from "../rule.js";
import type { Shape } from "../tensor.js";
import type { ProductWork } from "../work.js";
import { inMicrosoftDomain, shape3 } from "./common.js";

/** Whether the cache holds one entry for each block, and not the tokens' own keys. */
const isCompressing = (node: NodeContext): boolean =>
  node.attributes.string("policy_mode") === "csa";

const blockLength = (node: NodeContext): number => node.attributes.positive("compress_ratio");

function selection(node: NodeContext): Shape {
  const { attributes } = node;
  const capacity = isCompressing(node)
    ? attributes.integer("index_topk")
    : attributes.integer("token_budget") + blockLength(node) - 1;
  return node.shape(0).with(-1, attributes.integer("max_output_entries", 0) || capacity);
}

function scores(node: NodeContext, batch: Extent, blocks: Extent): ProductWork[] {
  const [depth, dtype] = [node.extent(2, 0), node.type(0)];
  const heads = subtract(floorDivide(node.extent(0, -1), depth), node.has(1) ? 0 : 1);
  const queries = ceilDivide(product(node.shape(0).slice(0, -1)), batch);
  const [left, right] = [{ dtype }, { dtype, transposed: true }];
  const rows = multiply(queries, heads);
  const note = "the scores of a sparse attention's indexer";
  return [{ kind: "product", rows, columns: blocks, depth, batch, left, right, note }];
}

/** The cache's entries after the call. The last whole block may still be buffered from before. */
function entries(node: NodeContext): Extent {
  const cached = node.has(7) ? node.extent(7, 1) : 0;
  const past = node.has(12) ? (node.scalar(12) ?? node.fresh()) : cached;
  if (!isCompressing(node)) return add(past, node.extent(0, 1));
  const [buffered, block] = [node.has(13) ? node.extent(13, 2) : 0, blockLength(node)];
  const blocks = floorDivide(add(buffered, node.extent(0, 1)), block);
  return add(past, subtract(blocks, floorDivide(buffered, block)));
}

const indexer: ShapeRule = {
  needsValues: [12],
  types: () => ["INT32"],
  shapes(node) {
    const [batch, size] = [node.extent(0, 0), node.extent(2, 0)];
    const cache = node.has(12) ? node.shape(7) : [batch, entries(node), size];
    return [selection(node), cache, [2, batch, node.fresh(), multiply(2, size)]];
  },
  work(node) {
    const blocks = floorDivide(entries(node), isCompressing(node) ? 1 : blockLength(node));
    return scores(node, node.extent(0, 0), blocks);
  },
};

/** Its state has a fixed capacity, which is taken to be full. */
const packedIndexer: ShapeRule = {
  types(node) {
    const states = [12, 13, 14, 15, 0].map((index) => node.type(index));
    return ["INT32", "INT32", ...states, "INT32", "INT32"];
  },
  shapes(node) {
    const [[batch, , size], tokens] = [shape3(node, 12), node.extent(0, 0)];
    const states = [12, 13, 14, 15].map((index) => node.inputs[index]?.shape);
    const updates = [batch, node.attributes.integer("state_update_capacity", 0), size];
    return [selection(node), [tokens], ...states, updates, [tokens], [batch]];
  },
  work: (node) => scores(node, node.extent(12, 0), node.extent(12, 1)),
};

export const sparseIndexerRules: Rules = inMicrosoftDomain({
  SparseAttentionIndexer: indexer,
  PackedSparseAttentionIndexer: packedIndexer,
});
