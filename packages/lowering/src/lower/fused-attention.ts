/* The attention operators that onnxruntime's optimisers and model builders write. */
import {
  add,
  type Extent,
  entry,
  floorDivide,
  isNumeric,
  product,
  repeated,
  subtract,
} from "../extents.js";
import { additive, attention, joinHeads, splitHeads } from "../graph/attention.js";
import { apply, coordinate, gather, literal, minus, plus, scalar } from "../graph/formulas.js";
import { matmul, scatter } from "../graph/kernels.js";
import type { Value } from "../graph/value.js";
import {
  alongAxis,
  concat,
  moveAxis,
  reshape,
  select,
  split,
  unflatten,
  withLength,
} from "../graph/views.js";
import { causality, extended, lengthMask, sumOf } from "./attention.js";
import { inMicrosoftDomain, type Lowerings, type Node, operator } from "./node.js";
import { rotated } from "./rotary.js";

type Three = [Value, Value, Value];

/** Where keys are padding, from lengths, from ends and starts, or from ones and zeros. */
function paddingMask(node: Node, index: number, k: Value): Value | undefined {
  const given = node.optional(index);
  if (!given) return undefined;
  const [batch, , keys] = k.shape as [Extent, Extent, Extent];
  const filled = (isSeen: Value): Value =>
    additive(isSeen, k.type, node.attributes.number("mask_filter_value", -10000));
  const [count, ...rest] = given.shape as [Extent, ...Extent[]];
  if (rest.length > 2) node.refuse("a mask of rank 4");
  if (rest.length > 0)
    return filled(
      apply("gt", reshape(given, [count, ...repeated(1, 3 - rest.length), ...rest]), 0),
    );
  if (!isNumeric([count, batch]) || count === batch) return filled(lengthMask(keys, given));
  if (count !== add(batch, batch)) node.refuse(`a mask of ${count} entries`);
  const [ends, starts] = split(given, 0, [batch, batch]) as [Value, Value];
  return filled(apply("and", lengthMask(keys, ends), apply("not", lengthMask(keys, starts))));
}

function attend(node: Node, [q, k, v]: Three, added: Extent, maskIndex: number): Value {
  const order = node.attributes.flag("unidirectional") ? causality(q, k, added) : {};
  const mask = sumOf([paddingMask(node, maskIndex, k), node.optional(5), order.mask]);
  const settings = { scale: node.attributes.number("scale", 0), causal: order.causal };
  return joinHeads(attention({ q, k, v, mask }, settings));
}

function projectingAttention(node: Node): Value[] {
  node.requireDefaults({ do_rotary: 0, past_present_share_buffer: 0 });
  const projected = plus(matmul(node.input(0), node.input(1)), node.optional(2));
  const stated = node.attributes.integers("qkv_hidden_sizes", []);
  const widths =
    stated.length > 0 ? stated : repeated(floorDivide(entry(projected.shape, 2), 3), 3);
  const heads = node.attributes.positive("num_heads");
  const [q, ...fresh] = split(projected, 2, widths).map((part) => splitHeads(part, heads)) as Three;
  const past = node.optional(4);
  const [k, v] = fresh.map((x, part) => extended(past && select(past, 0, part), x)) as [
    Value,
    Value,
  ];
  const result = attend(node, [q, k, v], node.extent(1), 3);
  return node.wants(1)
    ? [
        result,
        concat(
          [k, v].map((x) => reshape(x, [1, ...x.shape])),
          0,
        ),
      ]
    : [result];
}

function multiHeadAttention(node: Node): Value[] {
  node.requireInputsBelow(8);
  const heads = node.attributes.positive("num_heads");
  // Packed forms are [batch, tokens, heads, parts, size].
  const given = [0, 1, 2].flatMap((index) => {
    const x = node.optional(index);
    if (x?.shape.length !== 5) return x ? [x.shape.length === 3 ? splitHeads(x, heads) : x] : [];
    return repeated(0, Number(x.shape[3])).map((_, part) => moveAxis(select(x, 3, part), 2, 1));
  });
  const bias = node.optional(3);
  const biases =
    bias &&
    split(
      bias,
      0,
      given.map((x) => product([heads, entry(x.shape, 3)])),
    );
  // Keys and values that come split into heads have had their bias.
  const isBiased = (part: number): boolean => part === 0 || node.optional(1)?.shape.length !== 4;
  const [q, k, v] = given.map((x, part) =>
    biases && isBiased(part)
      ? plus(x, reshape(entry(biases, part), [heads, 1, entry(x.shape, 3)]))
      : x,
  ) as Three;
  const present: [Value, Value] = [extended(node.optional(6), k), extended(node.optional(7), v)];
  return [attend(node, [q, ...present], entry(k.shape, 2), 4), ...present];
}

/** The queries and keys side by side, and the values, as [batch, tokens, heads, size]. */
function groupedProjections(
  node: Node,
  heads: number,
  keyHeads: number,
  turn: (x: Value) => Value,
): Three {
  const size = floorDivide(node.extent(2), heads);
  const part = (index: number, count: number): Value =>
    unflatten(node.input(index), 2, [count, size]);
  if (node.context.has(1))
    return [turn(part(0, heads)), turn(part(1, keyHeads)), part(2, keyHeads)];
  // Packed queries and keys are rotated in one step.
  const [both, v] = split(part(0, heads + 2 * keyHeads), 2, [heads + keyHeads, keyHeads]) as [
    Value,
    Value,
  ];
  return [...split(turn(both), 2, [heads, keyHeads]), v] as Three;
}

function groupQueryAttention(node: Node): Value[] {
  node.requireDefaults({
    smooth_softmax: 0,
    qk_output: 0,
    k_quant_type: "NONE",
    v_quant_type: "NONE",
  });
  node.requireInputsBelow(11);
  const { attributes } = node;
  const queries = node.extent(1);
  // A first prompt may be padded past its length, and starts at position 0 all the same.
  const lengths = apply(
    "max",
    plus(reshape(node.input(5), [node.extent(0)]), 1),
    scalar(queries, "i32"),
  );
  const positions = plus(
    alongAxis(minus(lengths, scalar(queries, "i32")), 0, 2),
    coordinate(queries, 1, 2),
  );
  const turn = (x: Value): Value => {
    if (!attributes.flag("do_rotary")) return x;
    const [cos, sin] = [7, 8].map((index) =>
      gather(node.input(index), 0, node.optional(9) ?? positions),
    ) as [Value, Value];
    return rotated(x, cos, sin, attributes.flag("rotary_interleaved"));
  };
  const parts = groupedProjections(
    node,
    attributes.positive("num_heads"),
    attributes.positive("kv_num_heads"),
    turn,
  );
  const [q, ...fresh] = parts.map((x) => moveAxis(x, 2, 1)) as Three;
  const [k, v] = fresh.map((x, part) => {
    const past = node.optional(3 + part);
    if (!past) return x;
    // A cache of fixed length may have room already. Otherwise it is taken to grow by the queries.
    const [held, wanted] = [entry(past.shape, 2), entry(node.shape(1 + part), 2)];
    const room = isNumeric([held, wanted]) ? subtract(wanted, held) : queries;
    const longer = concat([past, literal(0, x.type, past.shape.with(2, room))], 2);
    return scatter(longer, 2, reshape(positions, [node.extent(0), 1, queries, 1]), x, "append");
  }) as [Value, Value];
  const bias = node.optional(10);
  const result = attention(
    { q, k, v, lengths, mask: bias && withLength(bias, 3, entry(k.shape, 2)) },
    {
      scale: attributes.number("scale", 0),
      softCap: attributes.number("softcap", 0),
      causal: true,
      window: Math.max(attributes.integer("local_window_size", -1), 0),
    },
  );
  return [joinHeads(result), k, v];
}

export const fusedAttentionLowerings: Lowerings = inMicrosoftDomain({
  Attention: operator(
    `do_rotary mask_filter_value num_heads past_present_share_buffer qkv_hidden_sizes
     rotary_embedding_dim scale unidirectional`,
    projectingAttention,
  ),
  MultiHeadAttention: operator(
    "mask_filter_value num_heads scale unidirectional",
    multiHeadAttention,
  ),
  GroupQueryAttention: operator(
    `do_rotary k_quant_type kv_num_heads local_window_size num_heads qk_output rotary_interleaved
     scale smooth_softmax softcap v_quant_type`,
    groupQueryAttention,
  ),
});
