/* The attention operators that onnxruntime's optimisers and model builders write. */
import { giveUp } from "../errors.js";
import { add } from "../extent/arithmetic.js";
import { maximum } from "../extent/comparison.js";
import { floorDivide } from "../extent/division.js";
import type { Extent } from "../extent/expression.js";
import type { NodeContext } from "../infer/node-context.js";
import type { Rules, ShapeRule } from "../rule.js";
import type { Shape } from "../tensor.js";
import { attentionWork, cachesAndScores, type Heads, mergedOutput } from "./attention-heads.js";
import {
  entry,
  inMicrosoftDomain,
  likeInput,
  requireLength,
  shape2,
  shape3,
  shape4,
} from "./common.js";
import { factor, matrixProduct } from "./matrix-product.js";

interface Cached {
  readonly heads: Heads;
  /** The cache's length, which exceeds the keys in use when one buffer serves every step. */
  readonly capacity: Extent;
}

/** `usedIndex` is the input that says how much of a shared buffer the past fills. */
function appended(node: NodeContext, heads: Heads, past: Extent, usedIndex?: number): Cached {
  const used = usedIndex === undefined ? past : (node.scalar(usedIndex) ?? node.fresh());
  const keys = add(used, heads.keys);
  return { heads: { ...heads, keys }, capacity: usedIndex === undefined ? keys : past };
}

function projectedHeads(node: NodeContext, pastIndex: number): Cached {
  const [batch, queries] = shape3(node, 0);
  const third = floorDivide(shape2(node, 1)[1], 3);
  const stated = node.attributes.integers("qkv_hidden_sizes", []);
  const widths = stated.length > 0 ? requireLength(node, "qkv_hidden_sizes", stated, 3) : [third];
  const count = node.attributes.positive("num_heads");
  const heads = {
    batch,
    queryHeads: count,
    keyHeads: count,
    queries,
    keys: queries,
    keySize: floorDivide(entry<Extent>(widths, 0), count),
    valueSize: floorDivide(entry<Extent>(widths, -1), count),
  };
  const past = node.has(pastIndex) ? entry(node.shape(pastIndex, 5), 3) : 0;
  const shares = node.attributes.flag("past_present_share_buffer");
  return appended(node, heads, past, shares ? 6 : undefined);
}

/** Attention that begins by projecting its input to queries, keys and values. */
const projectingAttention = (pastIndex: number, typeIndex: number): ShapeRule => ({
  types: (node) => [node.type(typeIndex), node.type(typeIndex)],
  shapes(node) {
    const { heads, capacity } = projectedHeads(node, pastIndex);
    return [mergedOutput(heads), [2, ...cachesAndScores(heads, capacity)[0]]];
  },
  work: (node) => [
    {
      ...matrixProduct(node, factor(node, 0), factor(node, 1)).work(),
      resultType: node.type(typeIndex),
      bias: node.has(2),
    },
    ...attentionWork(projectedHeads(node, pastIndex).heads, node.type(typeIndex)),
  ],
});

function multiHeads(node: NodeContext): Cached {
  const count = node.attributes.positive("num_heads");
  const headSize = (index: number): Extent =>
    node.shape(index).length === 3
      ? floorDivide(node.extent(index, 2), count)
      : node.extent(index, -1);
  // Keys may be packed with the queries or the values, or come already split into heads.
  const keyIndex = node.has(1) ? 1 : 0;
  if (keyIndex === 0 && node.shape(0).length !== 5) giveUp();
  const heads = {
    batch: node.extent(0, 0),
    queryHeads: count,
    keyHeads: count,
    queries: node.extent(0, 1),
    keys: node.extent(keyIndex, node.shape(keyIndex).length === 4 ? 2 : 1),
    keySize: headSize(0),
    valueSize: headSize(node.has(2) ? 2 : 0),
  };
  const past = node.has(6) ? shape4(node, 6)[2] : 0;
  return appended(node, heads, past, node.has(6) && node.has(8) ? 8 : undefined);
}

/** One step of decoding. Its keys are the new one and a shared buffer's, or all of an encoder's. */
function maskedHeads(node: NodeContext): Cached {
  const count = node.attributes.positive("num_heads");
  const [batch, queries, width] = shape3(node, 0);
  const keySize = floorDivide(width, node.has(1) ? count : 3 * count);
  const isCross = node.has(1) && node.shape(1).length === 4;
  const ofValues = node.has(2) ? floorDivide(node.extent(2, -1), isCross ? 1 : count) : keySize;
  const keys = isCross ? node.extent(1, 2) : queries;
  const heads = {
    batch,
    queryHeads: count,
    keyHeads: count,
    queries,
    keys,
    keySize,
    valueSize: ofValues,
  };
  const hasPast = node.has(5) && !isCross;
  return appended(
    node,
    heads,
    hasPast ? shape4(node, 5)[2] : 0,
    hasPast && node.has(7) ? 7 : undefined,
  );
}

/** `totalIndex` is the input that gives the number of keys. */
function groupedHeads(node: NodeContext, totalIndex = 6): Cached {
  const [batch, queries, width] = shape3(node, 0);
  const queryHeads = node.attributes.positive("num_heads");
  const keyHeads = node.attributes.positive("kv_num_heads");
  const size = floorDivide(width, node.has(1) ? queryHeads : queryHeads + 2 * keyHeads);
  const keys = node.scalar(totalIndex) ?? node.fresh();
  const past = node.has(3) ? shape4(node, 3)[2] : 0;
  return {
    heads: { batch, queryHeads, keyHeads, queries, keys, keySize: size, valueSize: size },
    // The cache grows to the total length, unless it is a buffer that is longer already.
    capacity: node.attributes.flag("sliding_window_cache") ? past : maximum(past, keys),
  };
}

const cachingAttention = (find: (node: NodeContext) => Cached, pastIndex: number): ShapeRule => ({
  types(node) {
    const cacheType = node.type(node.has(pastIndex) ? pastIndex : 0);
    return [node.type(0), cacheType, cacheType];
  },
  shapes(node) {
    const { heads, capacity } = find(node);
    const [keys, values, scores] = cachesAndScores(heads, capacity);
    // A quantised cache packs its last axis, so that comes from the past where there is one.
    const packed = (cache: Shape, index: number): Shape =>
      cache.with(3, node.inputs[index]?.shape?.[3] ?? entry(cache, 3));
    return [mergedOutput(heads), packed(keys, pastIndex), packed(values, pastIndex + 1), scores];
  },
  work: (node) => attentionWork(find(node).heads, node.type(0)),
});

export const fusedAttentionRules: Rules = inMicrosoftDomain({
  Attention: projectingAttention(4, 0),
  QAttention: projectingAttention(8, 2),
  MultiHeadAttention: { ...cachingAttention(multiHeads, 6), needsValues: [8] },
  GroupQueryAttention: { ...cachingAttention(groupedHeads, 3), needsValues: [6] },
  DecoderMaskedSelfAttention: { ...projectingAttention(4, 0), needsValues: [6] },
  DecoderMaskedMultiHeadAttention: { ...cachingAttention(maskedHeads, 5), needsValues: [7] },
  // Its products are those of dense attention, of which it leaves out some blocks.
  SparseAttention: { ...cachingAttention((node) => groupedHeads(node, 7), 3), needsValues: [7] },
  RotaryEmbedding: likeInput,
});
