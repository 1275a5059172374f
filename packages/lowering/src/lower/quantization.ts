import { type Extent, entry, product } from "../extents.js";
import {
  apply,
  cast,
  flattened,
  gather,
  literal,
  minus,
  over,
  plus,
  scalar,
  times,
} from "../graph/formulas.js";
import { matmul, reduce } from "../graph/kernels.js";
import { dequantised, perBlock, unpacked } from "../graph/quantised.js";
import { make, type Value } from "../graph/value.js";
import {
  alongAxis,
  expand,
  moveAxis,
  narrow,
  relabel,
  reshape,
  unflatten,
} from "../graph/views.js";
import { integerRange, isFloat } from "../tensor-type.js";
import { convolved } from "./convolution.js";
import { inMicrosoftDomain, type Lowerings, type Node, operator } from "./node.js";
import { generalProduct } from "./products.js";

/** A scale or a zero point, which serves a tensor, an axis or blocks, ready to broadcast. */
function spread(node: Node, index: number): Value | undefined {
  const given = node.optional(index);
  if (!given) return undefined;
  const shape = node.context.shape(0);
  const size = node.attributes.integer("block_size", 0);
  const parameter = cast(given, "f32");
  if (product(given.shape) === 1) return reshape(parameter, []);
  const axis = node.axis(1);
  return size > 0
    ? perBlock(parameter, axis, size, entry(shape, axis))
    : alongAxis(parameter, axis, shape.length);
}

function quantise(
  x: Value,
  scale: Value | undefined,
  zero: Value | undefined,
  type: Value["type"],
): Value {
  const steps = plus(apply("round", over(cast(x, "f32"), scale)), zero);
  return cast(apply("clip", steps, ...integerRange(type)), type);
}

function dynamicQuantise(node: Node): Value[] {
  const x = node.input(0);
  const [low, high] = (["min", "max"] as const).map((end) =>
    apply(end, reshape(reduce(flattened(x), end, [0]), []), 0),
  ) as [Value, Value];
  const scale = apply("where", apply("eq", high, low), 1, over(minus(high, low), 255));
  const zero = cast(apply("round", apply("clip", apply("neg", over(low, scale)), 0, 255)), "u8");
  return [quantise(x, scale, cast(zero, "f32"), "u8"), scale, zero];
}

/** Integers as floats, less their zero point. Sums of their products are exact below 2^24. */
function centred(node: Node, index: number, axis: number): Value {
  const [x, given] = [cast(node.input(index), "f32"), node.optional(index + 2)];
  const isVector = given?.shape.length === 1 && x.shape.length > 1;
  return minus(x, given && cast(isVector ? alongAxis(given, axis, x.shape.length) : given, "f32"));
}

function matMulInteger(node: Node): Value {
  const [a, b, zero, zeroPoints] = [
    node.input(0),
    node.input(1),
    node.optional(2),
    node.optional(3),
  ];
  const isPlain = a.shape.length > 1 && b.shape.length === 2 && product(zero?.shape ?? []) === 1;
  if (!isPlain)
    return cast(generalProduct(node, centred(node, 0, -2), centred(node, 1, -1)), "i32");
  const zeros = (zero || zeroPoints) && {
    zero: zero ? reshape(zero, []) : literal(0, a.type),
    zeroPoints: expand(zeroPoints ? flattened(zeroPoints) : literal(0, b.type), b.shape.slice(1)),
  };
  const inputs = { a, b: relabel(b, b.shape.with(0, entry(a.shape, -1))), ...zeros };
  return make({ kind: "integerMatmul", type: "i32", shape: node.shape(), inputs });
}

function matMulNBits(node: Node): Value {
  if (node.context.has(4)) node.refuse("group indices");
  const { attributes } = node;
  const [bits, blockSize] = [attributes.positive("bits", 4), attributes.positive("block_size")];
  if (![2, 4, 8].includes(bits)) node.refuse(`bits=${bits}`);
  const [columns, depth] = [attributes.integer("N"), attributes.integer("K")];
  const blocks = Math.ceil(depth / blockSize);
  const rows = (x: Value, length: Extent): Value => reshape(x, [columns, length]);
  const zeros = node.optional(3);
  const given = node.input(0);
  const a = given.shape.length === 1 ? unflatten(given, 0, [1, depth]) : given;
  const inputs = {
    a,
    b: rows(node.input(1), (blocks * blockSize * bits) / 8),
    scales: rows(node.input(2), blocks),
    zeroPoints: zeros && rows(zeros, isFloat(zeros.type) ? blocks : Math.ceil((blocks * bits) / 8)),
  };
  const result =
    zeros && isFloat(zeros.type)
      ? matmul(a, moveAxis(dequantised(inputs, bits, blockSize, depth), 0, 1))
      : make({
          kind: "blockMatmul",
          type: a.type,
          shape: a.shape.with(-1, columns),
          inputs,
          bits,
          blockSize,
        });
  return reshape(plus(result, node.optional(5)), node.shape());
}

function gatherBlockQuantized(node: Node): Value {
  const { attributes, context } = node;
  const [data, index, scales, zeros] = [
    node.input(0),
    node.input(1),
    node.input(2),
    node.optional(3),
  ];
  const rank = data.shape.length;
  const [gathered, blocked] = [
    attributes.integer("gather_axis", 0),
    attributes.integer("quantize_axis", 1),
  ].map((axis) => context.axis(axis, rank)) as [number, number];
  const size = attributes.positive("block_size", 128);
  const bits = data.type === "u8" ? attributes.positive("bits", 4) : 8;
  if (bits < 8 && gathered === rank - 1) node.refuse("a gather along its packed axis");
  const rowsOf = (x: Value): Value => gather(x, gathered, index);
  const numbers = (x: Value, length: Extent): Value =>
    narrow(unpacked(rowsOf(x), bits), -1, 0, length);
  const parameter = (x: Value, read: (x: Value) => Value): Value => {
    if (gathered === blocked) return cast(gather(x, gathered, over(wrapped, size)), "f32");
    const axis = blocked > gathered ? blocked + index.shape.length - 1 : blocked;
    return perBlock(read(x), axis, size, entry(node.shape(), axis));
  };
  const wrapped = apply("mod", index, scalar(entry(data.shape, gathered), index.type));
  const scale = parameter(scales, (x) => cast(rowsOf(x), "f32"));
  const zero =
    zeros &&
    parameter(zeros, (x) =>
      bits < 8 ? numbers(x, entry(scales.shape, -1)) : cast(rowsOf(x), "f32"),
    );
  const middle = data.type === "u8" ? 2 ** (bits - 1) : 0;
  return cast(times(minus(numbers(data, node.extent(-1)), zero ?? middle), scale), node.type());
}

export const quantizationLowerings: Lowerings = {
  QuantizeLinear: operator("axis block_size output_dtype saturate precision", (node) =>
    quantise(node.input(0), spread(node, 1), spread(node, 2), node.writtenType()),
  ),
  DequantizeLinear: operator("axis block_size output_dtype", (node) =>
    cast(times(minus(cast(node.input(0), "f32"), spread(node, 2)), spread(node, 1)), node.type()),
  ),
  DynamicQuantizeLinear: operator("", dynamicQuantise),
  MatMulInteger: operator("", matMulInteger),
  ConvInteger: operator("auto_pad dilations group kernel_shape pads strides", (node) =>
    cast(convolved(node, centred(node, 0, 1), centred(node, 1, 0)), "i32"),
  ),
  ...inMicrosoftDomain({
    // The accuracy level is the least that the model accepts.
    MatMulNBits: operator("K N accuracy_level bits block_size", matMulNBits),
    GatherBlockQuantized: operator(
      "bits block_size gather_axis quantize_axis",
      gatherBlockQuantized,
    ),
  }),
};
