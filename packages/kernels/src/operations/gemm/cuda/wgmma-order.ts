/**
 * The order in which the warpgroup kernels visit tiles. Hopper's L2 serves a line once to all the
 * blocks of a GPC, a group of about 16 multiprocessors, that ask for it together, and a GPC's link
 * to L2 is what limits small tiles. So the blocks of a GPC should need few different lines.
 *
 * Lone blocks fill one GPC after another, and so should take a squarish patch of tiles. Clusters
 * are dealt to the eight GPCs in turn, so that in bands of eight each GPC keeps to one row.
 */
import type { GemmProblem } from "@kernelpick/problem-key";
import { divide, type Schedule } from "./schedule.js";

const unitsPerGpc = 16;
const clusterBand = 8;
/** Lone blocks' bands grow at these numbers of columns, so that a wave does not span all of B. */
const [wide, wider] = [8, 24];
const loneBand = (tilesN: number): number => (tilesN < wide ? 2 : tilesN < wider ? 4 : 8);
const loneBandSource = `tilesN < ${wide} ? 2 : tilesN < ${wider} ? 4 : 8`;

/** The rows of tiles in a band, as {@link Schedule.band} wants them. */
export function bandOf(blocksPerWorker: number): string {
  return blocksPerWorker > 1 ? `${clusterBand}` : loneBandSource;
}

/** About how many different things turn up in some draws from a choice of them. */
function distinct(draws: number, choice: number): number {
  return (choice * draws) / (choice + draws - 1);
}

/** The lines of A and of B that L2 serves to a GPC in a step, for each of its blocks. */
export function servedLines(
  schedule: Schedule,
  blocksPerWorker: number,
  problem: GemmProblem,
  units: number,
): [a: number, b: number] {
  const { tileM, tileN, fill, paired } = schedule;
  const { wholeTiles, sharedTiles, sharers } = divide(schedule, problem, units);
  const tilesM = Math.max(1, Math.ceil(problem.m / tileM));
  const tilesN = Math.max(1, Math.ceil(problem.n / tileN));
  const busy = Math.min(1, (wholeTiles + sharers) / Math.max(1, Math.floor(units * fill)));
  // The pieces of a tile have no line in common.
  const pieces = wholeTiles === 0 && sharedTiles > 0 ? sharers / sharedTiles : 1;
  let tiles = Math.max(1, (busy * unitsPerGpc) / blocksPerWorker);
  let rows: number;
  let columns: number;
  if (blocksPerWorker > 1) {
    const copies = pieces * Math.max(1, problem.batch);
    [rows, columns] = [distinct(tiles, tilesM * copies), distinct(tiles, tilesN * copies)];
  } else {
    tiles = Math.max(1, Math.min(tiles / pieces, tilesM * tilesN));
    rows = Math.min(loneBand(tilesN), tilesM, tiles);
    columns = Math.min(tilesN, 1 + (tiles - 1) / rows);
  }
  const blocks = (tiles * blocksPerWorker) / (paired ? 2 : 1);
  return [
    (Math.max(rows, tiles / columns) * tileM) / blocks,
    (columns * problem.n) / tilesN / blocks,
  ];
}
