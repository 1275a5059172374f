/* onnxruntime's GroupQueryAttention, whose lengths and positions stay on the device. */
import { entry, floorDivide, isNumeric, subtract } from "../extents.js";
import { attention, joinHeads } from "../graph/attention.js";
import { apply, coordinate, gather, literal, minus, plus, scalar } from "../graph/formulas.js";
import { scatter } from "../graph/kernels.js";
import type { Value } from "../graph/value.js";
import {
  alongAxis,
  concat,
  moveAxis,
  reshape,
  split,
  unflatten,
  withLength,
} from "../graph/views.js";
import { inMicrosoftDomain, type Lowerings, type Node, operator } from "./node.js";
import { rotated } from "./rotary.js";

type Three = [Value, Value, Value];

/** The queries, keys and values as [batch, tokens, heads, size]. */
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

export const groupedAttentionLowerings: Lowerings = inMicrosoftDomain({
  GroupQueryAttention: operator(
    `do_rotary k_quant_type kv_num_heads local_window_size num_heads qk_output rotary_interleaved
     scale smooth_softmax softcap v_quant_type`,
    groupQueryAttention,
  ),
});
