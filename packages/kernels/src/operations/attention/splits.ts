/**
 * How the GPU kernels share out the work. The heads of a group read the same keys, so their
 * queries form one list of rows, with the head counting fastest. A block takes a tile of those
 * rows, and one split of the keys that they see.
 */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { type Predicate, satisfies } from "@kernelpick/predicates";
import type { AttentionProblem } from "@kernelpick/problem-key";

export interface Splitting {
  readonly tileRows: number;
  readonly tileKeys: number;
  /** The keys are split until each compute unit has this many blocks. At 0 they never are. */
  readonly groupsPerUnit: number;
  /** Up to this many tiles of keys, merging the splits would cost more than they save. */
  readonly unsplitTiles: number;
}

const mostSplits = 64;

/** Defines `group`, `rows`, `rowTiles`, `tiles` (of rows, in all) and `splits`. */
export function splitSizes(splitting: Splitting): Record<string, string> {
  const { tileRows, tileKeys, groupsPerUnit, unsplitTiles } = splitting;
  const wanted = `floor(${groupsPerUnit} * device.computeUnits / max(1, tiles))`;
  return {
    group: "heads // kvHeads",
    rows: "group * queries",
    rowTiles: `ceil(rows / ${tileRows})`,
    tiles: "batch * kvHeads * rowTiles",
    keyTiles: `ceil((min(keys, window + queries) if window else keys) / ${tileKeys})`,
    splits: `max(1, min(${wanted}, keyTiles, ${mostSplits})) if keyTiles > ${unsplitTiles} else 1`,
  };
}

/** The same sizes as numbers, for estimates. */
export function countBlocks(
  { tileRows, tileKeys, groupsPerUnit, unsplitTiles }: Splitting,
  { batch, heads, kvHeads, queries, keys }: AttentionProblem,
  { computeUnits }: DeviceInfo,
): { tiles: number; splits: number } {
  const tiles = batch * kvHeads * Math.ceil(((heads / kvHeads) * queries) / tileRows);
  const keyTiles = Math.ceil(keys / tileKeys);
  const wanted = Math.floor((groupsPerUnit * computeUnits) / Math.max(1, tiles));
  const splits = keyTiles > unsplitTiles ? Math.max(1, Math.min(wanted, keyTiles, mostSplits)) : 1;
  return { tiles, splits };
}

/** Rows, positions and distances within one head are counted in 32 bits. */
export const fitsIndices: Predicate = satisfies(
  `max(2 * batch * heads * queries, 4 * keys, keys * kTokenStride, keys * vTokenStride) < ${2 ** 31}`,
);
