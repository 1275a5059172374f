/* The values of small tensors that a run has read, as the following stage is lowered for them. */
import type { TensorType } from "@kernelpick/problem-key";
import { symbol } from "@kernelpick/shape-inference";
import { rawValues } from "@kernelpick/shape-inference/stepwise";
import type { Extent } from "../extents.js";
import type { Sizes } from "../plan.js";
import { sizeOf } from "../sizes.js";
import { dataTypeOf, isFloat } from "../tensor-type.js";
import type { KnownValues } from "./state.js";

/** A tensor that the runner has read. */
export interface ReadTensor {
  /** The type of its elements. */
  readonly type: TensorType;
  /** Its extents. */
  readonly dims: readonly number[];
  /** Exactly those of its elements. */
  readonly bytes: Uint8Array;
}

/** Smaller numbers are markers or broadcast, and larger ones mean "to the end". */
const looksLikeSize = (value: number): boolean => value > 1 && value < 2 ** 30;

/** Puts a symbol, which it binds, in place of each value that looks like a size. */
export function generalised(
  name: string,
  { type, dims, bytes }: ReadTensor,
  sizes: Record<string, number>,
): KnownValues {
  const values = rawValues(dataTypeOf(type), bytes).map((value, index) => {
    if (isFloat(type) || !looksLikeSize(value)) return value;
    const element = `element ${index} of ${name}`;
    sizes[element] = value;
    return symbol(element);
  });
  return { shape: dims, values };
}

export function evaluated(
  known: ReadonlyMap<string, KnownValues>,
  sizes: Sizes,
): Map<string, KnownValues> {
  const numbers = (extents: readonly Extent[]): number[] =>
    extents.map((extent) => sizeOf(extent, sizes));
  return new Map(
    [...known].map(([name, { shape, values }]) => [
      name,
      { shape: numbers(shape), values: numbers(values) },
    ]),
  );
}
