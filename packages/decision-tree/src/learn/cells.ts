import { chooseThresholds, toBins, toColumns } from "./bins.js";
import type { Situation } from "./examples.js";

/** Numbers that tell of one choice in one situation, such as its tile size or how full that is. */
export type DescribeChoice = (key: readonly number[], choice: number) => readonly number[];

/** A situation that may have one more feature for each choice: the logarithm of its estimated cost. */
export interface Described extends Situation {
  readonly estimates?: readonly number[];
}

/** Each available choice of each situation, with its features binned, an array per feature. */
export interface Cells {
  /** Situation i owns the cells from `starts[i]` up to `starts[i + 1]`. */
  readonly starts: Int32Array;
  readonly choices: Int32Array;
  readonly keyBins: readonly Uint8Array[];
  readonly choiceBins: readonly Uint8Array[];
  /** If the situations have estimates, those, unbinned. */
  readonly estimates?: Float32Array;
}

/** Where each feature is cut into bins. */
export interface CellThresholds {
  readonly key: readonly (readonly number[])[];
  readonly choice: readonly (readonly number[])[];
}

/** The most ranges that a feature is cut into for the boosted models; a power of two. */
export const cellBinCount = 64;

function describeAll(
  situations: readonly Situation[],
  describe: DescribeChoice,
  cellCount: number,
): Float32Array[] {
  const columns: Float32Array[] = [];
  let cell = 0;
  for (const { key, choices } of situations) {
    for (const choice of choices) {
      const values = describe(key, choice);
      while (columns.length < values.length) columns.push(new Float32Array(cellCount));
      for (let at = 0; at < values.length; at++) {
        (columns[at] as Float32Array)[cell] = values[at] as number;
      }
      cell++;
    }
  }
  return columns;
}

/** Bins situations by the given thresholds, or else by ones chosen to suit them. */
export function toCells(
  situations: readonly Described[],
  describe: DescribeChoice,
  given?: CellThresholds,
): { cells: Cells; thresholds: CellThresholds } {
  const starts = new Int32Array(situations.length + 1);
  situations.forEach(({ choices }, at) => {
    starts[at + 1] = (starts[at] as number) + choices.length;
  });
  const choices = new Int32Array(starts.at(-1) as number);
  for (const [at, situation] of situations.entries()) choices.set(situation.choices, starts[at]);
  const keyColumns = toColumns(situations.map(({ key }) => key));
  const choiceColumns = describeAll(situations, describe, choices.length);
  const estimates = situations[0]?.estimates && new Float32Array(choices.length);
  if (estimates) {
    for (const [at, one] of situations.entries()) estimates.set(one.estimates ?? [], starts[at]);
    choiceColumns.push(estimates);
  }
  const thresholds = given ?? {
    key: keyColumns.map((values) => chooseThresholds(values, cellBinCount)),
    choice: choiceColumns.map((values) => chooseThresholds(values, cellBinCount)),
  };
  const keyBins = keyColumns.map((values, feature) => {
    const column = new Uint8Array(choices.length);
    toBins(values, thresholds.key[feature] ?? []).forEach((bin, at) => {
      column.fill(bin, starts[at], starts[at + 1]);
    });
    return column;
  });
  const choiceBins = choiceColumns.map((values, feature) =>
    toBins(values, thresholds.choice[feature] ?? []),
  );
  return { cells: { starts, choices, keyBins, choiceBins, estimates }, thresholds };
}
