/** An element type, named as in ONNX's `TensorProto.DataType`. */
export type DataType =
  | "FLOAT"
  | "UINT8"
  | "INT8"
  | "UINT16"
  | "INT16"
  | "INT32"
  | "INT64"
  | "STRING"
  | "BOOL"
  | "FLOAT16"
  | "DOUBLE"
  | "UINT32"
  | "UINT64"
  | "COMPLEX64"
  | "COMPLEX128"
  | "BFLOAT16"
  | "FLOAT8E4M3FN"
  | "FLOAT8E4M3FNUZ"
  | "FLOAT8E5M2"
  | "FLOAT8E5M2FNUZ"
  | "UINT4"
  | "INT4"
  | "FLOAT4E2M1"
  | "FLOAT8E8M0"
  | "UINT2"
  | "INT2"
  | "FLOAT6E2M3"
  | "FLOAT6E3M2";

/** Bits per element, in the order of ONNX's numbering. A string has no fixed size. */
export const elementBits: Readonly<Record<DataType, number | undefined>> = {
  FLOAT: 32,
  UINT8: 8,
  INT8: 8,
  UINT16: 16,
  INT16: 16,
  INT32: 32,
  INT64: 64,
  STRING: undefined,
  BOOL: 8,
  FLOAT16: 16,
  DOUBLE: 64,
  UINT32: 32,
  UINT64: 64,
  COMPLEX64: 64,
  COMPLEX128: 128,
  BFLOAT16: 16,
  FLOAT8E4M3FN: 8,
  FLOAT8E4M3FNUZ: 8,
  FLOAT8E5M2: 8,
  FLOAT8E5M2FNUZ: 8,
  UINT4: 4,
  INT4: 4,
  FLOAT4E2M1: 4,
  FLOAT8E8M0: 8,
  UINT2: 2,
  INT2: 2,
  FLOAT6E2M3: 6,
  FLOAT6E3M2: 6,
};

const numbered = Object.keys(elementBits) as DataType[];

/** The type with ONNX's number, or with its name, as Cast's first version gives it. */
export function dataTypeOf(code: number | string): DataType | undefined {
  return typeof code === "number" ? numbered[code - 1] : numbered.find((name) => name === code);
}

const integerTypes = new Set<DataType | undefined>(
  numbered.filter((dtype) => dtype === "BOOL" || dtype.includes("INT")),
);

export const isIntegerType = (dtype: DataType | undefined): boolean => integerTypes.has(dtype);
