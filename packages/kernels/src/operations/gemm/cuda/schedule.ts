/**
 * Who computes what. C is cut into tiles and k into steps. A worker (a block, or a cluster of
 * them) takes whole tiles while every worker has one. The tiles left over, which would keep only
 * part of the device busy, may be shared: their steps are laid end to end and cut into equal
 * shares. A piece is the part of one tile that one worker computes.
 */
import { type Predicate, satisfies } from "@kernelpick/predicates";
import type { GemmProblem } from "@kernelpick/problem-key";
import type { Size } from "../../../kernel.js";
import { code } from "../../../source-text.js";
import { type IndexType, type Parameter, scalar } from "../../../toolkit/cuda/entry-point.js";

/** `none` shares nothing, `split` cuts each left-over tile alike, `stream` cuts across tiles. */
export const sharings = ["none", "split", "stream"] as const;
export type Sharing = (typeof sharings)[number];

export interface Schedule {
  /** What a worker computes at a time. */
  readonly tileM: number;
  readonly tileN: number;
  readonly tileK: number;
  readonly sharing: Sharing;
  /** The workers that one multiprocessor should get; a fraction for clusters. */
  readonly fill: number;
  /** What adding one piece's accumulators to a tile costs, in steps. It stops shares getting too short. */
  readonly combineSteps: number;
  /** Whether workers stay for tile after tile, rather than a block being launched for each. */
  readonly persistent?: boolean;
  /** Whether a worker is two blocks, which take half of a tile's steps each. */
  readonly paired?: boolean;
  /** Whether a worker finds its tile without the divisions that would give 0. */
  readonly skipsDivisions?: boolean;
  /** For such a worker, the rows of tiles in a band, as an expression that may use `tilesN`. */
  readonly band?: string;
}

const indexLimit = 2 ** 30;
/** Tiles are visited in bands of about this many rows, so that a wave's inputs stay in L2. */
const bandRows = 2048;

export function fitsIndex({ tileM, tileN }: Pick<Schedule, "tileM" | "tileN">): Predicate {
  return satisfies(
    `max(m, n, k, lda, ldb, ceil(m / ${tileM}) * ceil(n / ${tileN}) * batch) < ${indexLimit}`,
  );
}

/** Expressions for how far along k a product is summed, and for how many products there are. */
export interface Extents {
  readonly depth: string;
  readonly batch: string;
  /** What is cut into tiles, unless that is m by n. */
  readonly rows?: string;
  readonly columns?: string;
}

export function scheduleSizes(schedule: Schedule, extents: Extents): Record<string, Size> {
  const { depth, batch, rows = "m", columns = "n" } = extents;
  const { tileM, tileN, tileK, sharing, fill, combineSteps } = schedule;
  const evenShare =
    sharing === "split"
      ? "ceil(steps / floor(slots / max(1, sharedTiles)))"
      : "ceil(sharedTiles * steps / slots)";
  return {
    tilesM: `ceil(${rows} / ${tileM})`,
    tilesN: `ceil(${columns} / ${tileN})`,
    tiles: `tilesM * tilesN * ${batch}`,
    steps: `max(1, ceil((${depth}) / ${tileK}))`,
    slots: `max(1, floor(device.computeUnits * ${fill}))`,
    sharedTiles: sharing === "none" ? 0 : `tiles % slots if slots * steps < ${indexLimit} else 0`,
    wholeTiles: "tiles - sharedTiles",
    shareSteps: `min(steps, max(${evenShare}, ceil(sqrt(steps * ${combineSteps}))))`,
    tileSteps: sharing === "split" ? "shareSteps * ceil(steps / shareSteps)" : "steps",
    sharers: "ceil(sharedTiles * tileSteps / shareSteps)",
    workers: `min(wholeTiles + sharers, ${schedule.persistent ? "slots" : indexLimit})`,
  };
}

/** The counts of {@link scheduleSizes} that decide how long a problem takes. */
export interface Division {
  readonly steps: number;
  readonly wholeTiles: number;
  readonly sharedTiles: number;
  readonly shareSteps: number;
  readonly sharers: number;
}

/** Mirrors {@link scheduleSizes} in plain arithmetic, since a search estimates whole spaces. */
export function divide(schedule: Schedule, problem: GemmProblem, computeUnits: number): Division {
  const { tileM, tileN, tileK, sharing, fill, combineSteps } = schedule;
  const tiles = Math.ceil(problem.m / tileM) * Math.ceil(problem.n / tileN) * problem.batch;
  const steps = Math.max(1, Math.ceil(problem.k / tileK / (schedule.paired ? 2 : 1)));
  const slots = Math.max(1, Math.floor(computeUnits * fill));
  const leftOver = tiles - slots * Math.floor(tiles / slots);
  const sharedTiles = sharing === "none" || slots * steps >= indexLimit ? 0 : leftOver;
  const evenShare =
    sharing === "split"
      ? Math.ceil(steps / Math.floor(slots / Math.max(1, sharedTiles)))
      : Math.ceil((sharedTiles * steps) / slots);
  const shortest = Math.ceil(Math.sqrt(steps * combineSteps));
  const shareSteps = Math.min(steps, Math.max(evenShare, shortest));
  const tileSteps = sharing === "split" ? shareSteps * Math.ceil(steps / shareSteps) : steps;
  const sharers = Math.ceil((sharedTiles * tileSteps) / shareSteps);
  return { steps, wholeTiles: tiles - sharedTiles, sharedTiles, shareSteps, sharers };
}

export function scheduleParameters(index: IndexType): Parameter[][] {
  return [
    [scalar(index, "tilesM"), scalar(index, "tilesN"), scalar(index, "wholeTiles")],
    [
      scalar("int", "tileSteps", `min(tileSteps, ${indexLimit})`),
      scalar("int", "shareSteps", `min(shareSteps, ${indexLimit})`),
      scalar("int", "sharedSteps", "sharedTiles * tileSteps"),
      scalar("int", "firstSharer", "workers - sharers"),
    ],
  ];
}

export const declareSchedule =
  "const Schedule schedule{tilesM, tilesN, wholeTiles, k, tileSteps, shareSteps, sharedSteps, firstSharer};";

/** Runs `body` for each piece of this worker. */
export function forEachPiece(body: string): string {
  return code`
    for (Piece piece(schedule); piece.advance(schedule);) {
      __syncwarp();  // Once it knows the warp is together, the compiler uses uniform registers.
      ${body}
    }`;
}

const locate = code`
  __device__ void locate(Index tile, Index tilesM, Index tilesN) {
    batch = tile / (tilesM * tilesN);
    tile -= batch * tilesM * tilesN;
    const Index top = tile / tilesN / BAND * BAND, height = min(tilesM - top, (Index)BAND);
    tile -= top * tilesN;
    row = (top + tile % height) * ROWS;
    column = tile / height * COLUMNS;
  }`;

/** The same, but sooner. The other kernels keep the source above, and so their stored trials. */
const quickLocate = (band: string): string => code`
  __device__ void locate(Index tile, Index tilesM, Index tilesN) {
    batch = quotient(tile, tilesM * tilesN);
    tile -= batch * tilesM * tilesN;
    const Index band = ${band};
    const Index top = quotient(tile, band * tilesN) * band, height = min(tilesM - top, band);
    tile -= top * tilesN;
    const Index across = quotient(tile, height);
    row = (top + tile - across * height) * ROWS;
    column = across * COLUMNS;
  }

  // A division delays the first load by a tenth of a microsecond, and most here would give 0.
  __device__ static Index quotient(Index dividend, Index divisor) {
    __builtin_assume(divisor > 0);
    return dividend < divisor ? 0 : dividend / divisor;
  }`;

/** Expects TILE_K. Takes nothing that only changes a launch, so that those kernels share a source. */
export function pieces(
  { tileM, tileN, paired, skipsDivisions, band }: Schedule,
  blocksPerWorker: number = 1,
): string {
  const perWorker = blocksPerWorker > 1 ? ` / ${blocksPerWorker}` : "";
  return code`
    // The steps of the tiles that are not taken whole lie end to end, cut into equal shares.
    struct Schedule {
      Index tilesM, tilesN, wholeTiles, k;
      int tileSteps, shareSteps, sharedSteps, firstSharer;
    };

    ${paired && "__device__ int rankK() { return blockIdx.x % 2; }"}

    // Walks through what this worker computes: whole tiles, then the pieces in its share.
    struct Piece {
      static constexpr int ROWS = ${tileM}, COLUMNS = ${tileN}${!band && `, BAND = ${Math.ceil(bandRows / tileM)}`};

      Index batch, row, column, firstK, depth;
      int sharedTile;  // Negative for a whole tile.
      int share, nextStep;
      Index nextTile;

      __device__ explicit Piece(const Schedule& schedule) {
        nextTile = blockIdx.x${perWorker};
        share = (int)nextTile - schedule.firstSharer;
        nextStep = share < 0 ? schedule.sharedSteps : share * schedule.shareSteps;
      }

      __device__ Index steps() const { return max((depth + TILE_K - 1) / TILE_K, (Index)1); }

      __device__ bool advance(const Schedule& schedule) {
        Index tile = nextTile;
        sharedTile = -1, firstK = 0, depth = schedule.k;
        if (tile < schedule.wholeTiles) {
          nextTile += gridDim.x${perWorker};
        } else {
          if (nextStep >= schedule.sharedSteps) return false;
          const int shareEnd = (share + 1) * schedule.shareSteps;
          if (nextStep >= shareEnd) return false;
          sharedTile = (unsigned)nextStep / schedule.tileSteps;
          const int firstStep = nextStep - sharedTile * schedule.tileSteps;
          const int count = min(shareEnd - nextStep, schedule.tileSteps - firstStep);
          tile = schedule.wholeTiles + sharedTile;
          firstK = (Index)firstStep * TILE_K;
          depth = min(depth - firstK, (Index)count * TILE_K);
          nextStep += count;
        }
        ${
          paired &&
          code`
            const Index half = (steps() + 1) / 2 * TILE_K;
            if (rankK() == 0) depth = half;
            else firstK = half, depth -= half;`
        }
        locate(tile, schedule.tilesM, schedule.tilesN);
        return true;
      }

      // Tiles run down a band of rows and then across it, so that a wave's inputs stay in L2.
      ${skipsDivisions ? quickLocate(band ?? "BAND") : locate}
    };`;
}

/** The time of the busiest worker, in whole tiles. It uses the names of {@link scheduleSizes}. */
export function wavesOf({ sharing }: Schedule): string {
  if (sharing === "none") return "ceil(tiles / slots)";
  if (sharing === "stream") return "tiles / slots";
  // No remainders, which are slow on an export's floating-point numbers.
  const full = "(ceil(tiles / slots) - 1)";
  return `${full} + 1 / floor(slots / (tiles - ${full} * slots))`;
}
