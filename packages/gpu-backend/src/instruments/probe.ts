import type { BufferRange, Command } from "../device.js";
import type { Pattern, StorageType, Tolerance } from "./pattern.js";

/** All bits set: NaN in every floating type, and no valid index. */
export const poison = 0xffffffff;

/** Turns numbers into a type's bytes and back. */
export interface Codec {
  readonly storageBytes: Readonly<Record<StorageType, 1 | 2 | 4 | 8>>;
  /** Numbers as the elements of a buffer. */
  encodeAs(type: StorageType, values: ArrayLike<number>): ArrayBufferView;
  /** The numbers in a buffer. */
  decodeAs(type: StorageType, data: ArrayBufferView): ArrayLike<number>;
}

/**
 * What a comparison asks of each element. `whole` and `sample` ask for the pattern's value, and
 * `written` for any finite one but poison. All but `sample` then poison the element.
 */
export interface Rule extends Tolerance {
  readonly kind: "whole" | "sample" | "written";
}

/** What a step found. */
export interface Tally {
  /** The elements, or for a checksum the words, that it looked at. */
  visited: number;
  /** The count of mismatches, or the checksum, which is 0 if all words are poison. */
  sum: number;
  /** One of the mismatches. */
  example?: { readonly element: number; readonly actual: number; readonly expected: number };
  /** Over the elements where both values are finite. */
  squaredError: number;
  squaredExpected: number;
}

/** One piece of a probe's work, to be run once. */
export interface Step {
  /** Zeros until the step has run. */
  readonly tally: Tally;
  /** How many visits its tally should then show. Any other count means that it did not run whole. */
  readonly visits: number;
}

/** A pattern on a device, ready to be applied to a buffer any number of times. */
export interface LoadedPattern<Own extends Step = Step> {
  /** The step that applies it to a range. */
  over(range: BufferRange): Own;
  /** Frees what it holds on the device. */
  dispose(): void;
}

/** Fills and inspects buffers where they live, so that large operands never cross the bus. */
export interface Probe<Own extends Step = Step> {
  /** Sets every word of a range to {@link poison}. */
  poison(range: BufferRange): Own;
  /** Writes a pattern into a poisoned buffer. */
  writer(type: StorageType, pattern: Pattern): Promise<LoadedPattern<Own>>;
  /** Compares a buffer with a pattern. */
  comparer(type: StorageType, pattern: Pattern, rule: Rule): Promise<LoadedPattern<Own>>;
  /** Sums a range's words so that no change to a single one goes unnoticed. */
  checksum(range: BufferRange): Own;
  /**
   * Runs steps and other commands in order and fills in the tallies, waiting only once. Each batch
   * is a submission of its own, so that a watchdog never sees more than one.
   */
  run(batches: readonly (readonly (Own | Command)[])[]): Promise<void>;
}

export function emptyTally(): Tally {
  return { visited: 0, sum: 0, squaredError: 0, squaredExpected: 0 };
}
