/* Rotary embeddings, as one formula over pairs. */
import {
  type Extent,
  entry,
  floorDivide,
  isSame,
  multiply,
  product,
  subtract,
} from "../extents.js";
import { apply, cast, coordinate, gather, plus, times } from "../graph/formulas.js";
import type { Value } from "../graph/value.js";
import { concat, moveAxis, narrow, reshape, split, unflatten } from "../graph/views.js";
import { inMicrosoftDomain, type Lowerings, type Node, operator } from "./node.js";

/** Rotates the start of each head of [batch, tokens, heads, size], by angles of [batch, tokens, pairs]. */
export function rotated(x: Value, cos: Value, sin: Value, interleaved: boolean): Value {
  const [pairs, size] = [entry(cos.shape, -1), entry(x.shape, -1)];
  const width = multiply(pairs, 2);
  const [head, rest] = split(x, -1, [width, subtract(size, width)]) as [Value, Value];
  const within: Extent[] = interleaved ? [pairs, 2] : [2, pairs];
  const axis = interleaved ? -1 : -2;
  const paired = unflatten(head, -1, within);
  const spread = (angles: Value): Value =>
    unflatten(cast(angles, x.type), -1, [1, ...within.with(axis, 1)]);
  const partner = narrow(paired, axis, 1, 2, -1);
  const isFirst = apply("eq", coordinate(2, axis, 2), 0);
  const turned = times(apply("where", isFirst, apply("neg", partner), partner), spread(sin));
  const result = reshape(plus(times(paired, spread(cos)), turned), head.shape);
  return isSame(width, size) ? result : concat([result, rest], -1);
}

function rotaryEmbedding(node: Node, tables: readonly [Value, Value], heads: Extent): Value {
  const x = node.input(0);
  const isFlat = x.shape.length === 3;
  const tokensFirst = isFlat
    ? unflatten(x, 2, [heads, floorDivide(node.extent(2), heads)])
    : moveAxis(x, 1, 2);
  const pairs = floorDivide(
    node.attributes.integer("rotary_embedding_dim", 0) || entry(tokensFirst.shape, 3),
    2,
  );
  const [cos, sin] = tables.map((table) => narrow(table, -1, 0, pairs)) as [Value, Value];
  const result = rotated(tokensFirst, cos, sin, node.attributes.flag("interleaved"));
  return isFlat ? reshape(result, x.shape) : moveAxis(result, 2, 1);
}

function standard(node: Node): Value {
  const positions = node.optional(3);
  const rows = (table: Value): Value => (positions ? gather(table, 0, positions) : table);
  const heads = node.shape().length === 3 ? node.attributes.positive("num_heads") : 1;
  return rotaryEmbedding(node, [rows(node.input(1)), rows(node.input(2))], heads);
}

function contributed(node: Node): Value {
  node.requireDefaults({ scale: 1, is_packed_batching: 0 });
  const [given, cos, sin] = [node.input(1), node.input(2), node.input(3)];
  // A single position is that of the first token.
  const isOffset = given.shape.length < 2 && product(given.shape) === 1;
  const positions = isOffset
    ? plus(cast(coordinate(node.extent(-2), 1, 2), given.type), reshape(given, []))
    : given;
  const heads =
    node.attributes.integer("num_heads", 0) ||
    floorDivide(node.extent(-1), multiply(entry(cos.shape, 1), 2));
  return rotaryEmbedding(node, [gather(cos, 0, positions), gather(sin, 0, positions)], heads);
}

export const rotaryLowerings: Lowerings = {
  RotaryEmbedding: operator("interleaved num_heads rotary_embedding_dim", standard),
  ...inMicrosoftDomain({
    RotaryEmbedding: operator(
      "interleaved is_packed_batching num_heads rotary_embedding_dim scale",
      contributed,
    ),
  }),
};
