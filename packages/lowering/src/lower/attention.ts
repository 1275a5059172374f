/* ONNX's Attention. */
import { type Extent, entry, isSame, subtract } from "../extents.js";
import {
  additive,
  attention,
  joinHeads,
  maskedScoresOf,
  scoresOf,
  splitHeads,
} from "../graph/attention.js";
import { apply, cast, coordinate, plus, scalar } from "../graph/formulas.js";
import { softmax } from "../graph/kernels.js";
import type { Value } from "../graph/value.js";
import { alongAxis, concat, withLength } from "../graph/views.js";
import { type Lowerings, type Node, operator } from "./node.js";

export const extended = (past: Value | undefined, x: Value): Value =>
  past ? concat([past, x], 2) : x;

export const sumOf = (masks: readonly (Value | undefined)[]): Value | undefined =>
  masks.reduce((total, mask) => (total ? plus(total, mask) : mask), undefined);

/**
 * Operators put the first query at the first new key, and the kernel the last query at the last
 * key. Where those differ, it takes a mask.
 */
export function causality(q: Value, k: Value, added: Extent): { causal?: boolean; mask?: Value } {
  const [queries, keys] = [entry(q.shape, 2), entry(k.shape, 2)];
  if (isSame(queries, added)) return { causal: true };
  const position = plus(coordinate(queries, 2, 4), scalar(subtract(keys, added), "i32"));
  return { mask: additive(apply("le", coordinate(keys, 3, 4), position), q.type) };
}

/** Whether each key comes before its sequence's length. */
export const lengthMask = (keys: Extent, lengths: Value): Value =>
  apply("lt", coordinate(keys, 3, 4), alongAxis(cast(lengths, "i32"), 0, 4));

function givenMask(node: Node, keys: Extent): Value | undefined {
  const given = node.optional(3);
  if (!given) return undefined;
  const mask = given.type === "bool" ? additive(given, node.type()) : cast(given, node.type());
  const length = entry(mask.shape, -1);
  const isShort = typeof length === "number" && typeof keys === "number" && length < keys;
  return isShort ? withLength(mask, -1, keys, -Infinity) : mask;
}

function lower(node: Node): (Value | undefined)[] {
  const { attributes } = node;
  const heads = (index: number, count: string): Value => {
    const x = node.input(index);
    return x.shape.length === 4 ? x : splitHeads(x, attributes.positive(count));
  };
  const [q, fresh] = [heads(0, "q_num_heads"), heads(1, "kv_num_heads")];
  const [k, v] = [
    extended(node.optional(4), fresh),
    extended(node.optional(5), heads(2, "kv_num_heads")),
  ];
  const keys = entry(k.shape, 2);
  const order = attributes.flag("is_causal") ? causality(q, k, entry(fresh.shape, 2)) : {};
  const lengths = node.optional(6);
  const mask = sumOf([
    givenMask(node, keys),
    order.mask,
    lengths && additive(lengthMask(keys, lengths), q.type),
  ]);
  if (attributes.get("scale") === 0) node.refuse("scale=0");
  const result = attention(
    { q, k, v: cast(v, q.type), mask },
    {
      scale: attributes.number("scale", 0),
      softCap: Math.max(attributes.number("softcap", 0), 0),
      causal: order.causal,
    },
  );
  const stage = attributes.integer("qk_matmul_output_mode", 0);
  const scores = stage < 2 ? scoresOf(result) : maskedScoresOf(result);
  const uncapped = stage === 0 ? scoresOf({ ...result, softCap: 0 }) : scores;
  return [
    node.shape().length === 4 ? result : joinHeads(result),
    k,
    v,
    stage === 3 ? softmax(scores) : uncapped,
  ];
}

export const attentionLowerings: Lowerings = {
  // The kernels take the softmax in f32, whatever precision is asked for.
  Attention: operator(
    "is_causal kv_num_heads q_num_heads qk_matmul_output_mode scale softcap softmax_precision",
    lower,
  ),
};
