/** How the elements of a tensor are stored. */
export type TensorType =
  | "f32"
  | "f16"
  | "bf16"
  | "i64"
  | "u64"
  | "i32"
  | "u32"
  | "i16"
  | "u16"
  | "i8"
  | "u8"
  | "i4"
  | "u4"
  | "bool";
