/** How a checked buffer stores its elements. Packed and raw bits are `u8` or `u32`. */
export type StorageType = "f16" | "bf16" | "f32" | "f64" | "i32" | "u32" | "u8";

/** One axis of a {@link Pattern}. */
export interface Axis {
  readonly extent: number;
  /** Elements between neighbours in the buffer. */
  readonly stride: number;
  /** Each position's offset into the values: a list, or a step by which the position is multiplied. */
  readonly offsets: Uint32Array | number;
}

/**
 * A buffer's contents, described briefly enough to compute on the host and expand on the device.
 * The element at position (i, j, …) lies at the sum of position × stride, and holds the value at
 * the sum of the axes' offsets. So a huge batch can draw each row from a few distinct ones, whose
 * float64 reference is cheap. Elements that no position reaches are padding.
 */
export interface Pattern {
  /** As numbers, whatever the storage type. Those of an input must be exact in that type. */
  readonly values: ArrayLike<number>;
  /** At most four, best with the contiguous one first. Without any, the values are the buffer. */
  readonly axes?: readonly Axis[];
}

/** An element passes when its error is at most `absolute + relative × |expected|`. NaN equals NaN. */
export interface Tolerance {
  readonly absolute: number;
  readonly relative: number;
}

/** Inputs for a problem, and the outputs that a correct kernel makes of them. */
export interface Check {
  /** Names the inputs in a failure's reason, such as `random` or `small integers`. */
  readonly name: string;
  /** For every buffer that is read. */
  readonly inputs: Readonly<Record<string, Pattern>>;
  /** For every buffer that is written. Without a tolerance, values must be equal. */
  readonly outputs: Readonly<Record<string, Pattern & { readonly tolerance?: Tolerance }>>;
}
