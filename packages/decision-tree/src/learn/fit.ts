import type { RankingTree } from "../tree.js";
import { binColumns } from "./bins.js";
import type { Sample } from "./examples.js";
import { grow } from "./grow.js";
import { flatten, prune } from "./prune.js";
import { Ratios } from "./ratios.js";

/** @internal Samples whose losses are all known and exact, so that none need be held out. */
export interface Labelled {
  readonly samples: readonly Omit<Sample, "key">[];
  /** Each feature's value on each sample. */
  readonly columns: readonly Float32Array[];
  /** For each choice, a column that its cost is roughly proportional to, if it has one. */
  readonly scales: readonly (Float32Array | undefined)[];
}

/**
 * @internal A tree each of whose leaves saves at least `leafPrice` of the summed loss. Its features
 * are the columns, and after those the `ratios` of two choices' scales.
 */
export function fitTree(
  { samples, columns, scales }: Labelled,
  leafPrice: number,
): RankingTree & { readonly ratios: readonly (readonly [over: number, under: number])[] } {
  const price = leafPrice / samples.reduce((sum, { weight }) => sum + weight, 0);
  const keys = new Ratios(binColumns(columns), scales);
  const root = grow(keys, [...samples.keys()], (at) => samples[at] as Sample, scales.length, price);
  return { ...flatten(prune(root, price).root), ratios: keys.pairs };
}
