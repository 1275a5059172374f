/* onnxruntime's attention over packed tokens, paged caches and windows, and that of old decoders. */
import { add, multiply } from "../extent/arithmetic.js";
import { minimum } from "../extent/comparison.js";
import { ceilDivide, floorDivide } from "../extent/division.js";
import type { Extent } from "../extent/expression.js";
import type { NodeContext } from "../infer/node-context.js";
import type { Rules, ShapeRule } from "../rule.js";
import type { ProductWork } from "../work.js";
import { attentionWork, cachesAndScores, type Heads, mergedOutput } from "./attention-heads.js";
import { entry, inMicrosoftDomain, shape2, shape3, shape4 } from "./common.js";
import { factor, matrixProduct } from "./matrix-product.js";

const projection = (node: NodeContext, input: number, weights: number): ProductWork => ({
  ...matrixProduct(node, factor(node, input), factor(node, weights)).work(),
  bias: node.type(weights) !== "INT8",
});

/** As many heads of keys as of queries, which share these widths. */
function evenHeads(
  node: NodeContext,
  [batch, queries, keys]: readonly [Extent, Extent, Extent],
  keyWidth: Extent,
  valueWidth = keyWidth,
): Heads {
  const count = node.attributes.positive("num_heads");
  const [keySize, valueSize] = [floorDivide(keyWidth, count), floorDivide(valueWidth, count)];
  return { batch, queryHeads: count, keyHeads: count, queries, keys, keySize, valueSize };
}

/** Packed tokens attend within their sequences, each of which is at most as long as the padding. */
function packedAttention(
  offsetIndex: number,
  widths: (node: NodeContext) => readonly [key: Extent, value: Extent],
  before: (node: NodeContext) => ProductWork[] = () => [],
): ShapeRule {
  return {
    shapes: (node) => [[node.extent(0, 0), widths(node)[1]]],
    work(node) {
      const [batch, length] = shape2(node, offsetIndex);
      const heads = evenHeads(node, [batch, length, length], ...widths(node));
      return [...before(node), ...attentionWork(heads, node.type(0))];
    },
  };
}

function projectedWidths(node: NodeContext): [Extent, Extent] {
  const third = floorDivide(shape2(node, 1)[1], 3);
  const [key = third, , value = third] = node.attributes.integers("qkv_hidden_sizes", []);
  return [key, value];
}

function givenWidths(node: NodeContext): [Extent, Extent] {
  if (node.has(2)) return [node.extent(0, 1), node.extent(2, 1)];
  const [, heads, , size] = shape4(node, 0);
  return [multiply(heads, size), multiply(heads, size)];
}

function pagedHeads(node: NodeContext): Heads {
  const [tokens, width] = shape2(node, 0);
  const queryHeads = node.attributes.positive("num_heads");
  const keyHeads = node.attributes.positive("kv_num_heads");
  const keySize = floorDivide(width, node.has(1) ? queryHeads : queryHeads + 2 * keyHeads);
  const valueSize = node.attributes.integer("v_head_size", 0) || keySize;
  const [batch, pages] = shape2(node, 7);
  const keys = multiply(pages, node.extent(3, 1));
  return {
    batch,
    queryHeads,
    keyHeads,
    queries: ceilDivide(tokens, batch),
    keys,
    keySize,
    valueSize,
  };
}

const pagedShapes: ShapeRule = {
  types: (node) => [node.type(0), node.type(3), node.type(4)],
  shapes(node) {
    const { queryHeads, valueSize } = pagedHeads(node);
    const output = [node.extent(0, 0), multiply(queryHeads, valueSize)];
    return [output, node.shape(3), node.inputs[4]?.shape];
  },
};

const pagedAttention: ShapeRule = {
  ...pagedShapes,
  work: (node) =>
    attentionWork(pagedHeads(node), node.type(0)).map((work) => ({
      ...work,
      note: "one product of a paged attention, with every page in use",
    })),
};

/** Each token has its own list of keys, which is taken to be full, and perhaps a window besides. */
function selectedWork(node: NodeContext, heads: Heads, listIndex: number): ProductWork[] {
  const [tokens, selected] = shape2(node, listIndex);
  const hasWindow = node.attributes.get("attention_mode") === "local_plus_selected";
  const window = node.attributes.integer("local_window_size", -1);
  const keys = hasWindow ? add(selected, window < 0 ? heads.keys : window) : selected;
  return attentionWork({ ...heads, batch: tokens, queries: 1, keys }, node.type(0));
}

function sparseHeads(node: NodeContext): Heads {
  const [batch, queries, width] = shape3(node, 0);
  const queryHeads = node.attributes.positive("num_heads");
  const keyHeads = node.attributes.positive("kv_num_heads");
  const size = floorDivide(width, node.has(1) ? queryHeads : queryHeads + 2 * keyHeads);
  const keys = node.has(3) ? shape4(node, 3)[2] : (node.scalar(10) ?? node.fresh());
  return { batch, queryHeads, keyHeads, queries, keys, keySize: size, valueSize: size };
}

const dynamicSparseAttention: ShapeRule = {
  needsValues: [10],
  types(node) {
    const cache = node.type(node.has(3) ? 3 : 0);
    return [node.attributes.flag("output_bf16") ? "BFLOAT16" : node.type(0), cache, cache, "INT32"];
  },
  shapes(node) {
    const heads = sparseHeads(node);
    return [mergedOutput(heads), ...cachesAndScores(heads).slice(0, 2), undefined];
  },
  work: (node) => selectedWork(node, sparseHeads(node), 7),
};

/** Each query sees the keys within a window to either side. The few global tokens are left out. */
function windowedAttention(weights: number): ShapeRule {
  return {
    shapes: (node) => [node.shape(0)],
    work(node) {
      const [batch, length, hidden] = shape3(node, 0);
      const keys = minimum(length, 2 * node.attributes.positive("window") + 1);
      const heads = evenHeads(node, [batch, length, keys], hidden);
      const rows = multiply(batch, length);
      const [left, right] = [{ dtype: node.type(0) }, { dtype: node.type(weights) }];
      return [
        { kind: "product", rows, columns: multiply(3, hidden), depth: hidden, left, right },
        ...attentionWork(heads, node.type(0)),
      ];
    },
  };
}

/** Its flags are inputs: whether the keys are an encoder's, and whether a cache is in use. */
function decoderHeads(node: NodeContext): { heads: Heads; projectsKeys: boolean } {
  const [queries, batch, hidden] = shape3(node, 0);
  const [isStatic, usesPast, hasState] = [8, 9, 10].map((index) => node.scalar(index));
  const isKnown = [isStatic, usesPast, hasState].every((flag) => typeof flag === "number");
  const past = usesPast && hasState && node.has(6) ? shape4(node, 6)[2] : undefined;
  const known = isStatic ? (past ?? node.extent(1, 0)) : add(past ?? 0, queries);
  const heads = evenHeads(node, [batch, queries, isKnown ? known : node.fresh()], hidden);
  return { heads, projectsKeys: !isStatic || past === undefined };
}

const decoderAttention: ShapeRule = {
  needsValues: [8, 9, 10],
  shapes: (node) => [node.shape(0), ...cachesAndScores(decoderHeads(node).heads).slice(0, 2)],
  work(node) {
    const { heads, projectsKeys } = decoderHeads(node);
    return [
      projection(node, 0, 2),
      ...(projectsKeys ? [projection(node, node.scalar(8) ? 1 : 0, 3)] : []),
      ...attentionWork(heads, node.type(0)),
    ];
  },
};

const orderedAttention: ShapeRule = {
  shapes: (node) => [node.shape(0).with(-1, node.extent(7, 1))],
  work(node) {
    const [batch, length] = shape3(node, 0);
    const heads = evenHeads(node, [batch, length, length], node.extent(5, 1), node.extent(7, 1));
    return [
      ...[5, 6, 7].map((at) => projection(node, 0, at)),
      ...attentionWork(heads, node.type(0)),
    ];
  },
};

export const servingAttentionRules: Rules = inMicrosoftDomain({
  PackedAttention: packedAttention(3, projectedWidths, (node) => [projection(node, 0, 1)]),
  PackedMultiHeadAttention: packedAttention(4, givenWidths),
  PagedAttention: pagedAttention,
  SparsePagedAttention: {
    ...pagedShapes,
    work: (node) => selectedWork(node, pagedHeads(node), 9),
  },
  DynamicSparseAttention: dynamicSparseAttention,
  LongformerAttention: windowedAttention(1),
  QOrderedLongformerAttention: windowedAttention(2),
  QOrderedAttention: orderedAttention,
  DecoderAttention: decoderAttention,
  RemovePadding: {
    types: (node) => [node.type(0), "INT32", "INT32", "INT32"],
    needsValues: [1],
    shapes(node) {
      const [batch, length, hidden] = shape3(node, 0);
      const tokens = node.numbers(1)?.reduce((sum, count) => sum + count, 0) ?? node.fresh();
      return [[tokens, hidden], [batch, length], [add(batch, 1)], [1]];
    },
    flops: () => 0,
  },
  RestorePadding: {
    shapes: (node) => [[...shape2(node, 1), entry(shape2(node, 0), 1)]],
    flops: () => 0,
  },
});
