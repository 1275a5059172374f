import { type TensorType, tensorTypeBits } from "@kernelpick/problem-key";
import type { DataType } from "@kernelpick/shape-inference";

const tensorTypes: Partial<Record<DataType, TensorType>> = {
  FLOAT: "f32",
  FLOAT16: "f16",
  BFLOAT16: "bf16",
  INT64: "i64",
  UINT64: "u64",
  INT32: "i32",
  UINT32: "u32",
  INT16: "i16",
  UINT16: "u16",
  INT8: "i8",
  UINT8: "u8",
  INT4: "i4",
  UINT4: "u4",
  BOOL: "bool",
};

/** How a device stores one of ONNX's types; undefined if none can. */
export const tensorTypeOf = (dtype: DataType | undefined): TensorType | undefined =>
  dtype && tensorTypes[dtype];

export const dataTypeOf = (type: TensorType): DataType =>
  (Object.keys(tensorTypes) as DataType[]).find((dtype) => tensorTypes[dtype] === type) as DataType;

export const isFloat = (type: TensorType): boolean => type.includes("f");

/** The least and the greatest value of an integer type. */
export function integerRange(type: TensorType): [number, number] {
  const count = 2 ** tensorTypeBits[type];
  return type.startsWith("u") ? [0, count - 1] : [-count / 2, count / 2 - 1];
}
