/** What a problem's field can hold. */
export type FieldValue = number | string | boolean;

/**
 * One operation with all its sizes, types and layout. Every problem is a flat record with its
 * defaults filled in, so that predicates and launch sizes can be expressions over its fields.
 */
export type Problem = { readonly op: string } & { readonly [field: string]: FieldValue };

/** A problem's fields as a caller gives them. Text stands for any value, as `"64"` does for 64. */
export type Fields = { readonly [field: string]: FieldValue | undefined };

/** How an element is stored. `tf32` is stored as f32, and multiplied with a 10-bit fraction. */
export type ElementType =
  | "f16"
  | "bf16"
  | "tf32"
  | "f32"
  | "f64"
  | "c32"
  | "c64"
  | "f8"
  | "bf8"
  | "i8"
  | "u8"
  | "i32"
  | "i64"
  | "q4"
  | "q8";
