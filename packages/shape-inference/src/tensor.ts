import type { DataType } from "./data-type.js";
import { type Extent, isSame } from "./extent/expression.js";

/** One extent for each axis; a scalar has none. */
export type Shape = readonly Extent[];

/** A tensor's elements in row-major order, each undefined where unknown. Booleans are 0 and 1. */
export type Values = readonly (Extent | undefined)[];

/** What is known of a value that flows through a graph. An absent field is unknown. */
export interface Tensor {
  /** The type of its elements. */
  readonly dtype?: DataType;
  /** Absent when even the rank is unknown. */
  readonly shape?: Shape;
  /** Followed for small tensors only. */
  readonly values?: Values;
  /** A memory layout such as `NHWC`, for graphs that have them. ONNX has none. */
  readonly layout?: string;
  /** Present when the value is a sequence of tensors, which has no type or shape of its own. */
  readonly sequence?: Sequence;
  /** Why values that the model holds could not be read. */
  readonly unread?: string;
  /** Where a constant's elements are, if the model was read with `keepData`. */
  readonly data?: StoredData;
}

/** A constant's elements, packed in row-major order and little-endian: in memory, or in a file. */
export type StoredData =
  | { readonly bytes: Uint8Array }
  | { readonly file: string; readonly offset: number; readonly length: number };

/** What is known of a sequence of tensors. */
export interface Sequence {
  /** Every item, when their number is known and small. */
  readonly items?: readonly Tensor[];
  /** Otherwise, what all the items have in common. */
  readonly common?: Pattern;
  /** Otherwise, their number. */
  readonly length?: Extent;
}

/** What several tensors have in common. */
export interface Pattern {
  /** Their type. */
  readonly dtype?: DataType;
  /** Their shape, with null where they may differ. */
  readonly shape?: readonly (Extent | null)[];
}

export const formatShape = (shape: Pattern["shape"]): string =>
  shape ? `[${shape.map((extent) => extent ?? "?").join(", ")}]` : "unknown";

export const isNumeric = (list: Values | undefined): list is readonly number[] =>
  list?.every((entry) => typeof entry === "number") ?? false;

export function commonPattern(a: Pattern, b: Pattern): Pattern {
  const dtype = a.dtype ?? b.dtype;
  if (!a.shape || a.shape.length !== b.shape?.length) return { dtype };
  const shape = a.shape.map((extent, axis) => {
    const other = b.shape?.[axis] ?? null;
    return extent !== null && other !== null && isSame(extent, other) ? extent : null;
  });
  return { dtype, shape };
}

/** What a sequence's items share; undefined for one that is known to be empty. */
export function itemPattern({ items, common }: Sequence): Pattern | undefined {
  if (!items) return common ?? {};
  const [first] = items;
  return first && items.reduce<Pattern>(commonPattern, first);
}

/** A description that holds for every item of either sequence. */
export function commonSequence(a: Sequence, b: Sequence): Sequence {
  const [first, second] = [itemPattern(a), itemPattern(b)];
  return { common: first && second ? commonPattern(first, second) : (first ?? second) };
}

export interface SymbolSource {
  fresh(): Extent;
}

/** One tensor of a pattern, with a fresh symbol wherever the pattern leaves room. */
export const instantiate = ({ dtype, shape }: Pattern, source: SymbolSource): Tensor => ({
  dtype,
  shape: shape?.map((extent) => extent ?? source.fresh()),
});
