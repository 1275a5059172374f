import { f16round, getFloat16, setFloat16 } from "@petamoriken/float16";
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
      return f16round(value);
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
  const view = new DataView(new ArrayBuffer(2 * values.length));
  for (let index = 0; index < values.length; index++) {
    const value = roundTo(type, values[index] as number);
    if (type === "f16") setFloat16(view, 2 * index, value, true);
    else view.setUint16(2 * index, bitsOf(value) >>> 16, true);
  }
  return new Uint16Array(view.buffer);
}

/** The numbers in a buffer: a view of it, or for the 16-bit floats a copy. */
export function decodeAs(type: StorageType, data: ArrayBufferView): ArrayLike<number> {
  const { buffer, byteOffset, byteLength } = data;
  const length = byteLength / storageBytes[type];
  if (type !== "f16" && type !== "bf16") {
    return new nativeArrays[type](buffer as ArrayBuffer, byteOffset, length);
  }
  const view = new DataView(buffer, byteOffset, byteLength);
  return new Float32Array(length).map((_, index) => {
    if (type === "f16") return getFloat16(view, 2 * index, true);
    word[0] = view.getUint16(2 * index, true) << 16;
    return single[0] as number;
  });
}

/** Rounds an f32 to a shorter fraction, ties to even: 7 bits give bf16, and 10 give TF32. */
export function roundFraction(value: number, fractionBits: number): number {
  const dropped = 23 - fractionBits;
  const bits = bitsOf(value);
  word[0] = ((bits + 2 ** (dropped - 1) - 1 + ((bits >>> dropped) & 1)) >>> dropped) << dropped;
  return single[0] as number;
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
