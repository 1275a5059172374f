import type { Field } from "../field.js";

/**
 * The bits that an element of each type takes, on the host and on every device. The 4-bit types
 * lie two to a byte, the first in the low bits, and a `bool` is a byte that holds 0 or 1.
 */
export const tensorTypeBits = {
  f32: 32,
  f16: 16,
  bf16: 16,
  i64: 64,
  u64: 64,
  i32: 32,
  u32: 32,
  i16: 16,
  u16: 16,
  i8: 8,
  u8: 8,
  i4: 4,
  u4: 4,
  bool: 8,
} as const;

/** The type of a tensor that the simple operations read or write. */
export type TensorType = keyof typeof tensorTypeBits;

export const tensorTypes = Object.keys(tensorTypeBits) as TensorType[];

/** The type of a tensor that is written, which no 4-bit one is. */
export const writtenType: Field = {
  role: "type",
  values: tensorTypes.filter((type) => tensorTypeBits[type] >= 8),
  default: "f32",
};
