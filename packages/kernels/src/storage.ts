import type { ElementType } from "@kernelpick/problem-key";
import type { StorageType } from "./check.js";

/** The size of one element of each type. */
export const storageBytes: Readonly<Record<StorageType, 1 | 2 | 4 | 8>> = {
  u8: 1,
  i8: 1,
  f8: 1,
  f16: 2,
  bf16: 2,
  f32: 4,
  i32: 4,
  u32: 4,
  f64: 8,
};

/** How the elements of the types that kernels support are stored. */
export function storageOf(type: ElementType): StorageType {
  return type === "f8" || type === "f16" || type === "bf16" || type === "f64" ? type : "f32";
}

/**
 * The nearest number that a type can hold. Integer types wrap, and `f8` saturates at ±448.
 *
 * @param type - The type that is to hold the number.
 * @param value - The number.
 * @example
 * ```js
 * import { roundTo } from "@kernelpick/kernels";
 *
 * console.log(roundTo("bf16", 257)); // → 256
 * ```
 */
export function roundTo(type: StorageType, value: number): number {
  switch (type) {
    case "f8":
      return byteValue(byteBits(value));
    case "f16":
      return halfValue(halfBits(value));
    case "bf16":
      return Number.isNaN(value) ? value : roundFraction(value, 7);
    case "f32":
      return Math.fround(value);
    case "f64":
      return Number(value);
    case "i32":
      return value | 0;
    case "u32":
      return value >>> 0;
    case "i8":
      return (value << 24) >> 24;
    case "u8":
      return value & 0xff;
    default:
      return refuseType(type);
  }
}

/**
 * Numbers as the elements of a buffer. The floats of 8 and 16 bits come as their bits.
 *
 * @param type - The type of the elements.
 * @param values - The numbers, which are rounded to that type.
 * @example
 * ```js
 * import { encodeAs } from "@kernelpick/kernels";
 *
 * console.log(encodeAs("bf16", [1, 2, 3]).byteLength); // → 6
 * ```
 */
export function encodeAs(type: StorageType, values: ArrayLike<number>): ArrayBufferView {
  if (typeof values !== "object" || values.length === undefined) {
    throw new TypeError("the values to encode must be an array of numbers");
  }
  if (!isNarrowFloat(type)) return new (nativeArrays[type] ?? refuseType(type))(values);
  const { Bits, encode } = narrowFloats[type];
  const bits = new Bits(values.length);
  for (let index = 0; index < values.length; index++) bits[index] = encode(values[index] as number);
  return bits;
}

/**
 * The numbers in a buffer: a view of it, or for the floats of 8 and 16 bits a copy.
 *
 * @param type - The type of the elements.
 * @param data - Their bytes.
 * @example
 * ```js
 * import { decodeAs } from "@kernelpick/kernels";
 *
 * console.log(decodeAs("f16", Uint16Array.of(0x3c00))[0]); // → 1
 * ```
 */
export function decodeAs(type: StorageType, data: ArrayBufferView): ArrayLike<number> {
  if (!ArrayBuffer.isView(data)) throw new TypeError("the data to decode must be a typed array");
  const buffer = data.buffer as ArrayBuffer;
  const length = data.byteLength / (storageBytes[type] ?? refuseType(type));
  if (!isNarrowFloat(type)) return new nativeArrays[type](buffer, data.byteOffset, length);
  const { Bits, decode } = narrowFloats[type];
  return new Float32Array(new Bits(buffer, data.byteOffset, length)).map(decode);
}

/** Rounds an f32 to a shorter fraction, ties to even: 7 bits give bf16, and 10 give TF32. */
export function roundFraction(value: number, fractionBits: number): number {
  const dropped = 23 - fractionBits;
  const bits = bitsOf(value);
  const rounded = bits + 2 ** (dropped - 1) - 1 + ((bits >>> dropped) & 1);
  return floatOf((rounded >>> dropped) << dropped);
}

function refuseType(type: string): never {
  throw new TypeError(`${type} is no type; the types are ${Object.keys(storageBytes).join(", ")}`);
}

const nativeArrays = {
  f32: Float32Array,
  f64: Float64Array,
  i32: Int32Array,
  u32: Uint32Array,
  u8: Uint8Array,
  i8: Int8Array,
};

const narrowFloats = {
  f8: { Bits: Uint8Array, encode: byteBits, decode: byteValue },
  f16: { Bits: Uint16Array, encode: halfBits, decode: halfValue },
  bf16: {
    Bits: Uint16Array,
    encode: (value: number): number => bitsOf(roundTo("bf16", value)) >>> 16,
    decode: (bits: number): number => floatOf(bits << 16),
  },
};

function isNarrowFloat(type: StorageType): type is keyof typeof narrowFloats {
  return type in narrowFloats;
}

const word = /* @__PURE__ */ new DataView(/* @__PURE__ */ new ArrayBuffer(4));

function bitsOf(value: number): number {
  word.setFloat32(0, value, true);
  return word.getUint32(0, true);
}

function floatOf(bits: number): number {
  word.setUint32(0, bits, true);
  return word.getFloat32(0, true);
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

/** As e4m3, which has no infinity, and one NaN of each sign. */
function byteBits(value: number): number {
  if (Number.isNaN(value)) return 0x7f;
  const size = Math.min(Math.abs(value), 448);
  const exponent = Math.max((bitsOf(size) >>> 23) - 127, -6);
  const steps = bitsOf(floatOf((exponent + 20 + 127) << 23) + size) & 0x1f;
  return ((bitsOf(value) >>> 24) & 0x80) | (((exponent + 6) << 3) + steps);
}

function byteValue(bits: number): number {
  if ((bits & 0x7f) === 0x7f) return Number.NaN;
  // Moved into an f16, the exponent is 8 too small.
  return 256 * halfValue(((bits & 0x80) << 8) | ((bits & 0x7f) << 7));
}
