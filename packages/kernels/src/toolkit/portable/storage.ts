/** Moves values between buffers of any tensor type and the types that kernels compute in. */
import { type TensorType, tensorTypeBits } from "@kernelpick/problem-key";
import { times } from "../../source-text.js";
import { isNan, magnitudeBits } from "./arithmetic.js";
import { type Buffer, storedAs } from "./dialect.js";
import { constant, integer, operation, select, type Value, type ValueType } from "./value.js";
import type { Writer } from "./writer.js";

/** What the elements of a tensor are computed in. */
export function computedAs(type: TensorType): ValueType {
  if (type === "f16" || type === "bf16") return "f32";
  return type === "bool" ? "bool" : storedAs(type);
}

/** Whether a vector can hold values of a type. WebAssembly's has no room for four of 64 bits. */
export function hasLanes(isGpu: boolean, type: TensorType): boolean {
  return isGpu || storedAs(type) !== "i64";
}

/**
 * Reads `lanes` neighbouring elements from `index` on, which on a GPU must be a multiple of that.
 * An index with several lanes reads one element for each.
 */
export function load(k: Writer, buffer: Buffer, index: Value, lanes: number = 1): Value {
  const name = `${buffer.name}Value`;
  if (index.lanes === 1)
    return k.let(name, decode(k, buffer.type, bitsAt(k, buffer, index, lanes)));
  const indices = k.let(`${buffer.name}Indices`, index);
  const each = times(index.lanes, (lane) => bitsAt(k, buffer, indices.lane(lane), 1));
  return k.let(name, decode(k, buffer.type, k.pack(`${buffer.name}Lanes`, each)));
}

/** Like {@link load}, but gives zeros where the condition fails. Nothing waits for it. */
export function loadWhere(
  k: Writer,
  condition: Value,
  buffer: Buffer,
  index: Value,
  lanes: number = 1,
): Value {
  if (k.dialect.avoidsBranches) {
    const isRead = k.let("isRead", condition);
    return select(isRead, load(k, buffer, k.let("place", select(isRead, index, 0)), lanes), 0);
  }
  const bits = k.variable(`${buffer.name}OrZero`, constant(0, storedAs(buffer.type), lanes));
  k.when(condition, () => k.assign(bits, bitsAt(k, buffer, index, lanes)));
  return decode(k, buffer.type, bits);
}

/** Writes each lane of a value, from `index` on. It is cast to the buffer's type. */
export function store(k: Writer, buffer: Buffer, index: Value, value: Value): void {
  if (value.lanes === 1 || hasLanes(k.dialect.isGpu, buffer.type)) {
    k.storeBits(buffer, index, encode(k, buffer.type, value));
    return;
  }
  const vector = k.let("result", value);
  times(value.lanes, (lane) => store(k, buffer, index.plus(lane), vector.lane(lane)));
}

/** The value as a tensor of that type would hold it. Narrow integers wrap. */
export function cast(k: Writer, type: TensorType, value: Value): Value {
  if (type === "f16" || type === "bf16") {
    return decode(k, type, k.let("bits", encode(k, type, value)));
  }
  const [wide, bits] = [value.to(computedAs(type)), tensorTypeBits[type]];
  // WGSL's 32 bits have no room for the mask, and nothing for it to remove.
  if (type === "u32" && !k.dialect.isLax) return wide.and(2 ** 32 - 1);
  return wide.type === "i32" && bits < 32 ? lowBits(wide, type) : wide;
}

function lowBits(value: Value, type: TensorType): Value {
  const bits = tensorTypeBits[type];
  if (!type.startsWith("i")) return value.and(2 ** bits - 1);
  return value.shiftedLeft(32 - bits).shiftedRight(32 - bits);
}

function bitsAt(k: Writer, buffer: Buffer, index: Value, lanes: number): Value {
  const isValue = storedAs(buffer.type) === computedAs(buffer.type);
  const name = `${buffer.name}${isValue ? "Value" : "Bits"}`;
  if (tensorTypeBits[buffer.type] >= 8) return k.loadBits(name, buffer, index, lanes);
  const at = k.let(`${buffer.name}At`, index);
  const pair = k.loadBits(`${buffer.name}Pair`, buffer, at.shiftedRight(1), 1);
  return lowBits(pair.shiftedRight(at.and(1).times(4)), buffer.type);
}

function decode(k: Writer, type: TensorType, bits: Value): Value {
  if (type === "bf16") return bits.shiftedLeft(16).bitsAs("f32");
  return type === "f16" ? halfToFloat(k, bits) : bits.to(computedAs(type));
}

function encode(k: Writer, type: TensorType, value: Value): Value {
  const computed = value.to(computedAs(type));
  if (type === "f16") return floatToHalf(k, computed);
  if (type !== "bf16") return computed.to(storedAs(type));
  const x = k.bind("wide", computed);
  return select(isNan(x), 0x7fff, dropBits(x.bitsAs("i32"), 16).and(0xffff));
}

/** Shifts right, rounding to the nearest and ties to even. */
function dropBits(bits: Value, count: number): Value {
  const parity = bits.shiftedRight(count).and(1);
  const rounded = bits.plus(2 ** (count - 1) - 1).plus(parity);
  return rounded.shiftedRight(count);
}

/** How much larger an f32's exponent field is than an f16's, in its place. */
const rebias = (127 - 15) << 23;

// WGSL's own packing may round either way, and leaves overflow and NaN open.
function halfToFloat(k: Writer, bits: Value): Value {
  if (k.dialect.natives.includes("halfToFloat")) {
    return operation("halfToFloat", "f32", bits.lanes, bits);
  }
  const size = k.let("halfSize", bits.and(0x7fff));
  const exponent = select(size.below(0x7c00), integer(rebias), 2 * rebias);
  const subnormal = size.to("f32").times(2 ** -24);
  const normal = size.shiftedLeft(13).plus(exponent);
  const magnitude = select(size.below(0x400), subnormal.bitsAs("i32"), normal);
  return magnitude.or(bits.and(0x8000).shiftedLeft(16)).bitsAs("f32");
}

function floatToHalf(k: Writer, value: Value): Value {
  if (k.dialect.natives.includes("floatToHalf")) {
    return operation("floatToHalf", "i32", value.lanes, value);
  }
  const x = k.bind("wide", value);
  const size = k.let("wideSize", magnitudeBits(x));
  // Adding a half rounds to a subnormal's spacing, and leaves the count of steps in the low bits.
  const subnormal = x.abs().plus(0.5).bitsAs("i32").and(0x7ff);
  const normal = dropBits(size.minus(rebias), 13).min(0x7c00);
  const magnitude = select(isNan(x), 0x7e00, select(size.below(0x38800000), subnormal, normal));
  return magnitude.or(x.bitsAs("i32").shiftedRight(16).and(0x8000));
}
