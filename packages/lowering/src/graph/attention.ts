/* Attention as one value, and in the parts that it stands for. */
import { type Extent, entry, floorDivide, multiply } from "../extents.js";
import { apply, coordinate, literal, minus, over, plus, scalar, times } from "./formulas.js";
import { matmul, reduceLast, softmax } from "./kernels.js";
import { make, type Value } from "./value.js";
import { alongAxis, expand, moveAxis, relabel, repeatEach, reshape, unflatten } from "./views.js";

type Attention = Value<"attention">;

export type AttentionSettings = Partial<Pick<Attention, "scale" | "softCap" | "causal" | "window">>;

/** [batch, tokens, heads × size] as [batch, heads, tokens, size]. */
export const splitHeads = (x: Value, heads: Extent): Value =>
  moveAxis(unflatten(x, 2, [heads, floorDivide(entry(x.shape, 2), heads)]), 2, 1);

export function joinHeads(x: Value): Value {
  const [batch, heads, tokens, size] = x.shape as [Extent, Extent, Extent, Extent];
  return reshape(moveAxis(x, 1, 2), [batch, tokens, multiply(heads, size)]);
}

/** A mask to add to scores, from one that says where to attend. */
export const additive = (isSeen: Value, type: Value["type"], filler = -Infinity): Value =>
  apply("where", isSeen, literal(0, type), filler);

export function attention(given: Attention["inputs"], settings: AttentionSettings): Attention {
  const { q, lengths } = given;
  const [batch, , , size] = q.shape as [Extent, Extent, Extent, Extent];
  const k = expand(given.k, given.k.shape.with(0, batch).with(3, size));
  const v = relabel(
    expand(given.v, given.v.shape.with(0, batch)),
    k.shape.with(3, entry(given.v.shape, 3)),
  );
  const mask = given.mask && expand(given.mask, q.shape.with(3, entry(k.shape, 2)));
  const { scale = 0, softCap = 0, causal = false, window = 0 } = settings;
  const shape = q.shape.with(3, entry(v.shape, 3));
  const inputs = { q, k, v, mask, lengths };
  return make({
    kind: "attention",
    type: q.type,
    shape,
    inputs,
    scale,
    softCap,
    causal,
    window,
  }) as Attention;
}

const forEachQueryHead = (x: Value, q: Value): Value =>
  repeatEach(x, 1, floorDivide(entry(q.shape, 1), entry(x.shape, 1)));

/** The scores after their scaling and capping. A scale of 0 stands for the usual one. */
export function scoresOf({ inputs: { q, k }, scale, softCap }: Attention): Value {
  const products = matmul(q, moveAxis(forEachQueryHead(k, q), 2, 3));
  const scores = times(products, scale || apply("rsqrt", scalar(entry(q.shape, 3), q.type)));
  return softCap ? times(apply("tanh", over(scores, softCap)), softCap) : scores;
}

export function maskedScoresOf(value: Attention): Value {
  const { q, k, mask, lengths } = value.inputs;
  const [queries, keys] = [entry(q.shape, 2), entry(k.shape, 2)];
  const length = lengths ? alongAxis(lengths, 0, 4) : scalar(keys, "i32");
  const key = coordinate(keys, 3, 4);
  const behind = minus(plus(coordinate(queries, 2, 4), minus(length, scalar(queries, "i32"))), key);
  const conditions = [
    ...(lengths ? [apply("lt", key, length)] : []),
    ...(value.causal ? [apply("ge", behind, 0)] : []),
    ...(value.window ? [apply("lt", apply("abs", behind), value.window)] : []),
  ];
  return conditions.reduce(
    (scores, isSeen) => apply("where", isSeen, scores, -Infinity),
    plus(scoresOf(value), mask),
  );
}

/** As the kernel has them, with zeros for a row that is wholly masked. */
export function speltOutAttention(value: Attention): Value {
  const { q, v, mask } = value.inputs;
  const scores = maskedScoresOf(value);
  const weights = softmax(scores);
  const isBlind = mask && apply("eq", reduceLast(scores, "max"), -Infinity);
  return matmul(isBlind ? apply("where", isBlind, 0, weights) : weights, forEachQueryHead(v, q));
}
