import { type TensorType, tensorTypeBits } from "@kernelpick/problem-key";
import type { DataType, TensorData } from "./tensor.js";

type ArrayType = (new (buffer: ArrayBuffer) => TensorData[DataType]) & { readonly name: string };

/** How a caller names and holds each of the kernels' types. */
export const dataTypes: Readonly<Record<TensorType, { name: DataType; array: ArrayType }>> = {
  f32: { name: "float32", array: Float32Array },
  f16: { name: "float16", array: Uint16Array },
  bf16: { name: "bfloat16", array: Uint16Array },
  i64: { name: "int64", array: BigInt64Array },
  u64: { name: "uint64", array: BigUint64Array },
  i32: { name: "int32", array: Int32Array },
  u32: { name: "uint32", array: Uint32Array },
  i16: { name: "int16", array: Int16Array },
  u16: { name: "uint16", array: Uint16Array },
  i8: { name: "int8", array: Int8Array },
  u8: { name: "uint8", array: Uint8Array },
  i4: { name: "int4", array: Int8Array },
  u4: { name: "uint4", array: Uint8Array },
  bool: { name: "bool", array: Uint8Array },
};

export function bytesFor(type: TensorType, elements: number): number {
  return Math.ceil((elements * tensorTypeBits[type]) / 8);
}

export function product(extents: readonly number[]): number {
  return extents.reduce((count, extent) => count * extent, 1);
}

export function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}
