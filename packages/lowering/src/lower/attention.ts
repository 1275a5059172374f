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

/** Whether each query sees each key, if the first query stands at a position among the keys. */
export const causalMask = (queries: Extent, keys: Extent, first: Extent): Value =>
  apply("le", coordinate(keys, 3, 4), plus(coordinate(queries, 2, 4), scalar(first, "i32")));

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
  const [queries, added, keys] = [q, fresh, k].map((x) => entry(x.shape, 2)) as [
    Extent,
    Extent,
    Extent,
  ];
  // Here the first query stands at the first new key, and in the kernel the last at the last.
  const [isCausal, isAligned] = [attributes.flag("is_causal"), isSame(queries, added)];
  const lengths = node.optional(6);
  const mask = sumOf([
    givenMask(node, keys),
    isCausal && !isAligned
      ? additive(causalMask(queries, keys, subtract(keys, added)), q.type)
      : undefined,
    lengths && additive(lengthMask(keys, lengths), q.type),
  ]);
  if (attributes.get("scale") === 0) node.refuse("scale=0");
  const result = attention(
    { q, k, v: cast(v, q.type), mask },
    {
      scale: attributes.number("scale", 0),
      softCap: Math.max(attributes.number("softcap", 0), 0),
      causal: isCausal && isAligned,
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
