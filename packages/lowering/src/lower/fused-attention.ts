/* The attention operators that onnxruntime's optimisers and model builders write. */
import { add, type Extent, entry, floorDivide, isNumeric, product, repeated } from "../extents.js";
import { additive, attention, joinHeads, splitHeads } from "../graph/attention.js";
import { apply, plus } from "../graph/formulas.js";
import { matmul } from "../graph/kernels.js";
import type { Value } from "../graph/value.js";
import { concat, moveAxis, reshape, select, split } from "../graph/views.js";
import { causality, extended, lengthMask, sumOf } from "./attention.js";
import { inMicrosoftDomain, type Lowerings, type Node, operator } from "./node.js";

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
});
