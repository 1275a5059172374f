/** How a checked buffer stores its elements. `f8` is e4m3. Packed and raw bits are `u8` or `u32`. */
export type StorageType = "f8" | "f16" | "bf16" | "f32" | "f64" | "i8" | "i32" | "u32" | "u8";

/** One axis of a {@link Pattern}. */
export interface Axis {
  readonly extent: number;
  /** Elements between neighbours in the buffer. */
  readonly stride: number;
  /** Each position's offset into the values: a list, or a step by which the position is multiplied. */
  readonly offsets: Uint32Array | number;
  /** For a sample: how many strides into the buffer each of the `extent` positions lies. */
  readonly positions?: Uint32Array;
}

/**
 * A buffer's contents, described briefly enough to compute on the host and expand on the device.
 * The element at position (i, j, …) lies at the sum of position × stride, and holds the value at
 * the sum of the axes' offsets. So a huge batch can draw each row from a few distinct ones, whose
 * float64 reference is cheap. Elements that no position reaches are padding: all their bits are
 * set, which is NaN in every floating type.
 */
export interface Pattern {
  /** As numbers, whatever the storage type. Those of an input must be exact in that type. */
  readonly values: ArrayLike<number>;
  /** Best with the contiguous one first. Without any, the values are the buffer. */
  readonly axes?: readonly Axis[];
  /** The elements of the buffer that come before the first position. */
  readonly offset?: number;
  /**
   * Ends axis number `axis` early, at a length for each position along axis number `by`, as a key
   * cache has a length for each sequence. What lies past a length is padding.
   */
  readonly ragged?: { readonly axis: number; readonly by: number; readonly lengths: Uint32Array };
}

/** An element passes when its error is at most `absolute + relative × |expected|`. NaN equals NaN. */
export interface Tolerance {
  readonly absolute: number;
  readonly relative: number;
}

export function isFloating(type: StorageType): boolean {
  return type.includes("f");
}

/** A pattern's axes, of which there is always one. */
export function axesOf({ values, axes }: Pattern): [Axis, ...Axis[]] {
  const [first = { extent: axes ? 1 : values.length, stride: 1, offsets: 1 }, ...rest] = axes ?? [];
  return [first, ...rest];
}

/** How many positions the axes span, those past a length included. */
export function countPositions(axes: readonly Axis[]): number {
  return axes.reduce((product, { extent }) => product * extent, 1);
}

/** How many elements a pattern describes. */
export function countElements(pattern: Pattern): number {
  const axes = axesOf(pattern);
  if (!pattern.ragged) return countPositions(axes);
  const { axis, by, lengths } = pattern.ragged;
  const longest = axes[axis]?.extent;
  if (longest === undefined || axis === by || axes[by]?.extent !== lengths.length) {
    throw new RangeError("a ragged axis needs a length for each position of another axis");
  }
  const others = axes.filter((_, index) => index !== axis && index !== by);
  return countPositions(others) * lengths.reduce((sum, each) => sum + Math.min(each, longest), 0);
}
