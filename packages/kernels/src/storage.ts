import type { StorageType } from "./check.js";

/** The size of one element of each type. */
export const storageBytes: Readonly<Record<StorageType, 1 | 2 | 4 | 8>> = {
  u8: 1,
  f16: 2,
  bf16: 2,
  f32: 4,
  i32: 4,
  u32: 4,
  f64: 8,
};

/** The nearest number that a type can hold. Integer types wrap, as typed arrays do. */
export function roundTo(type: StorageType, value: number): number {
  switch (type) {
    case "f16":
      return halfValue(halfBits(value));
    case "bf16":
      return Number.isNaN(value) ? value : roundFraction(value, 7);
    case "f32":
      return Math.fround(value);
    case "f64":
      return value;
    case "i32":
      return value | 0;
    case "u32":
      return value >>> 0;
    case "u8":
      return value & 0xff;
  }
}

/** Numbers as the elements of a buffer. The 16-bit floats come as their bits. */
export function encodeAs(type: StorageType, values: ArrayLike<number>): ArrayBufferView {
  if (type !== "f16" && type !== "bf16") return new nativeArrays[type](values);
  const bits = new Uint16Array(values.length);
  for (let index = 0; index < values.length; index++) {
    const value = values[index] as number;
    bits[index] = type === "f16" ? halfBits(value) : bitsOf(roundTo(type, value)) >>> 16;
  }
  return bits;
}

/** The numbers in a buffer: a view of it, or for the 16-bit floats a copy. */
export function decodeAs(type: StorageType, data: ArrayBufferView): ArrayLike<number> {
  const { buffer, byteOffset, byteLength } = data;
  const length = byteLength / storageBytes[type];
  if (type !== "f16" && type !== "bf16") {
    return new nativeArrays[type](buffer as ArrayBuffer, byteOffset, length);
  }
  const bits = new Uint16Array(buffer, byteOffset, length);
  return new Float32Array(bits).map((half) =>
    type === "f16" ? halfValue(half) : floatOf(half << 16),
  );
}

/** Rounds an f32 to a shorter fraction, ties to even: 7 bits give bf16, and 10 give TF32. */
export function roundFraction(value: number, fractionBits: number): number {
  const dropped = 23 - fractionBits;
  const bits = bitsOf(value);
  const rounded = bits + 2 ** (dropped - 1) - 1 + ((bits >>> dropped) & 1);
  return floatOf((rounded >>> dropped) << dropped);
}

const nativeArrays = {
  f32: Float32Array,
  f64: Float64Array,
  i32: Int32Array,
  u32: Uint32Array,
  u8: Uint8Array,
};

const single = new Float32Array(1);
const word = new Uint32Array(single.buffer);

function bitsOf(value: number): number {
  single[0] = value;
  return word[0] as number;
}

function floatOf(bits: number): number {
  word[0] = bits;
  return single[0] as number;
}

/** Node 20 has no f16, and its polyfill takes seconds over the inputs of one deep GEMM. */
function halfBits(value: number): number {
  const sign = (bitsOf(value) >>> 16) & 0x8000;
  const size = Math.abs(value);
  if (Number.isNaN(size)) return 0x7e00;
  if (size >= 65520) return sign | 0x7c00;
  // Adding a power of two rounds to f16's spacing, and leaves the count of steps in the low bits.
  const exponent = Math.max((bitsOf(size) >>> 23) - 127, -14);
  const steps = bitsOf(floatOf((exponent + 13 + 127) << 23) + size) & 0xfff;
  return sign | (((exponent + 14) << 10) + steps);
}

function halfValue(bits: number): number {
  const magnitude = bits & 0x7fff;
  // Moved into an f32, the exponent is 112 too small, unless it marks infinity or NaN.
  const size =
    magnitude < 0x7c00
      ? floatOf(magnitude << 13) * 2 ** 112
      : floatOf(0x7f800000 | (magnitude << 13));
  return bits & 0x8000 ? -size : size;
}
