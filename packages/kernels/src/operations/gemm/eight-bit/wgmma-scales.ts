/** Blocks' scales in the warpgroup kernel: a second warp stages them, and promotion applies them. */
import { code } from "../../../source-text.js";
import { asyncCopies } from "../../../toolkit/cuda/async-copy.js";
import { constants } from "../../../toolkit/cuda/entry-point.js";
import type { Feed } from "../cuda/wgmma-producer.js";
import { blockSide } from "./scales.js";

/** A tile of C, and how the consumers hold it. */
export interface ScaledTile {
  readonly rows: number;
  readonly columns: number;
  /** Whether C's columns lie along the instruction's M. */
  readonly transposed: boolean;
}

/** The statements by which a strip's `stepSums` are added to its `totals`. */
export interface Scaling {
  /** Those that run while the products do. */
  readonly read: string;
  readonly add: string;
}

/** A tile starts at a multiple of its size, so this many of its rows always lie in one block. */
function groupOf({ rows }: ScaledTile): number {
  return Math.min(blockSide, rows & -rows);
}

/** A stage has a scale for each column and for each group of rows, in whole 16 bytes. */
export function stagedBytes(tile: ScaledTile): number {
  return 4 * tile.columns + 16 * Math.ceil(tile.rows / groupOf(tile) / 4);
}

/** Adds `stagedScales`, and the warp that fills it. */
export function stagingFeed(feed: Feed, tile: ScaledTile): Feed {
  const corner = ["piece.row + rankM() * TILE_M", "piece.column + rankN() * TILE_N"];
  const [row, column] = tile.transposed ? corner.reverse() : corner;
  const place = tile.transposed
    ? "lane % 8 * 2 + lane / 8 % 2"
    : "lane % 8 / 2 * 4 + lane / 8 % 2 * 2 + lane % 2";
  const definitions = code`
    ${asyncCopies}

    ${constants({ BLOCK: blockSide, GROUP: groupOf(tile), GROUPS: tile.rows / groupOf(tile), TOKENS: tile.columns })}

    // A stage's scales: first each token's, with those of each 16 that a thread needs side by side,
    // and then one for each GROUP of the weights' rows.
    __shared__ __align__(16) float stagedScales[STAGES][${stagedBytes(tile) / 4}];

    // The TMA cannot bring them, since a block's line of B's starts at any multiple of four bytes.
    __device__ void stageScales(const float* scaleA, const float* scaleB, int m, int n, const Schedule& schedule, Ring ring) {
      const int lane = threadIdx.x % 32, place = lane / 16 * 16 + ${place};
      const int blocksM = (m + BLOCK - 1) / BLOCK, blocksK = (schedule.k + BLOCK - 1) / BLOCK;
      for (Piece piece(schedule); piece.advance(schedule);) {
        const int row = ${row} + GROUP * lane, column = ${column} + lane;
        const float* ofRows = scaleA + ((long long)piece.batch * blocksM + row / BLOCK) * blocksK + piece.firstK / BLOCK;
        const float* ofColumns = scaleB + ((long long)piece.batch * blocksK + piece.firstK / BLOCK) * n + column;
        const bool hasDepth = piece.depth > 0;  // The second of a pair may have nothing to add.
        awaitPreviousLaunch();
        #pragma unroll 1
        for (int steps = piece.steps(); steps > 0; steps--, ofRows++, ofColumns += n, ring.advance()) {
          float* staged = stagedScales[ring.stage];
          awaitPhase(ring.emptied(ring.stage), ring.parity ^ 1);
          #pragma unroll
          for (int j = 0; j < TOKENS; j += 32) {
            if (j + lane < TOKENS) copyAsync<4>(staged + j + place, ofColumns + j, hasDepth && column + j < n);
          }
          if (lane < GROUPS) copyAsync<4>(staged + TOKENS + lane, ofRows, hasDepth && row < m);
          asm volatile("cp.async.mbarrier.arrive.noinc.shared::cta.b64 [%0];" :: "r"(ring.filled(ring.stage)) : "memory");
        }
      }
      commitCopies();
      awaitCopies<0>();
    }`;
  return { ...feed, definitions, assistant: "stageScales(scaleA, scaleB, m, n, schedule, ring);" };
}

/** A thread needs the scale of every fourth token. It reads the first `early` tokens' ahead. */
export function tokensAlongN(early: number): Scaling {
  return {
    read: code`
      constexpr int EARLY = ${early};
      const float ofRows = stagedScales[stage][TOKENS + (firstRow + 64 * strip) / GROUP];
      float scales[TOKENS / 4];
      auto readScales = [&](int column) {
        const auto ofColumns = *(const Vector<float, 4>*)(stagedScales[stage] + column + threadIdx.x % 4 * 4);
        #pragma unroll
        for (int i = 0; i < 4; i++) pinSum(scales[column / 4 + i] = ofRows * ofColumns.elements[i]);
      };
      #pragma unroll
      for (int column = 0; column < EARLY; column += 16) readScales(column);`,
    add: code`
      #pragma unroll
      for (int column = 0; column < TOKENS; column += 16) {
        #pragma unroll
        for (int i = column / 2; i < column / 2 + 8; i++) totals[i] += stepSums[i] * scales[i / 4 * 2 + i % 2];
        if (column + EARLY < TOKENS) readScales(column + EARLY);
      }`,
  };
}

/** A thread's sums belong to only two tokens. */
export const tokensAlongM: Scaling = {
  read: code`
    const float* staged = stagedScales[stage];
    const auto ofTokens = *(const Vector<float, 2>*)(staged + firstRow + 64 * strip + threadIdx.x % 128 / 4 * 2);
    float ofGroups[GROUPS];
    #pragma unroll
    for (int group = 0; group < GROUPS; group++) ofGroups[group] = staged[TOKENS + group];`,
  add: code`
    #pragma unroll
    for (int i = 0; i < Layout::PER_STRIP; i++) {
      totals[i] += stepSums[i] * (ofGroups[i / (GROUP / 2)] * ofTokens.elements[i / 2 % 2]);
    }`,
};
