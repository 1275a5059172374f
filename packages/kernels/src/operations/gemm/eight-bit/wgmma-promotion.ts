/**
 * Hopper's tensor cores keep only about 14 bits of an fp8 sum. So each step of 128 is summed apart,
 * and then added to f32 totals on the ordinary cores, which also apply a block's scales.
 */
import { code } from "../../../source-text.js";
import { asyncCopies } from "../../../toolkit/cuda/async-copy.js";
import { releaseStage } from "../cuda/wgmma-consumer.js";
import { blockSide } from "./scales.js";

/** A stage has a scale for each column, and one for each of at most four strips of rows. */
export function scaleBytes(tileN: number): number {
  return 4 * (tileN + 4);
}

/** Defines `stagedScales`, and `stageScales`, with which a warp fills it. Expects a `Ring`. */
export const scaleStaging = code`
  ${asyncCopies}

  // A stage's scales: B's, with the four of each 16 columns that a thread needs side by side, and
  // then A's, one for each 64 rows.
  __shared__ __align__(16) float stagedScales[STAGES][TILE_N + 4];

  // The TMA cannot bring them, since a block's line of B's starts at any multiple of four bytes.
  __device__ void stageScales(const float* scaleA, const float* scaleB, int m, int n, const Schedule& schedule, Ring ring) {
    const int lane = threadIdx.x % 32, place = lane / 16 * 16 + lane % 8 / 2 * 4 + lane / 8 % 2 * 2 + lane % 2;
    const int blocks = (schedule.k + TILE_K - 1) / TILE_K;
    for (Piece piece(schedule); piece.advance(schedule);) {
      const int row = piece.row + rankM() * TILE_M + 64 * lane, column = piece.column + rankN() * TILE_N + lane;
      const float* ofRows = scaleA + ((long long)piece.batch * ((m + ${blockSide - 1}) / ${blockSide}) + row / ${blockSide}) * blocks + piece.firstK / TILE_K;
      const float* ofColumns = scaleB + ((long long)piece.batch * blocks + piece.firstK / TILE_K) * n + column;
      awaitPreviousLaunch();
      #pragma unroll 1
      for (int steps = piece.steps(); steps > 0; steps--, ofRows++, ofColumns += n, ring.advance()) {
        float* staged = stagedScales[ring.stage];
        awaitPhase(ring.emptied(ring.stage), ring.parity ^ 1);
        #pragma unroll
        for (int j = 0; j < TILE_N; j += 32) {
          if (j + lane < TILE_N) copyAsync<4>(staged + j + place, ofColumns + j, column + j < n);
        }
        if (lane < TILE_M / 64) copyAsync<4>(staged + TILE_N + lane, ofRows, row < m);
        asm volatile("cp.async.mbarrier.arrive.noinc.shared::cta.b64 [%0];" :: "r"(ring.filled(ring.stage)) : "memory");
      }
    }
    commitCopies();
    awaitCopies<0>();
  }`;

const addUnscaled = code`
  #pragma unroll
  for (int i = 0; i < Layout::PER_STRIP; i++) totals[i] += stepSums[i];`;

const addScaled = code`
  const float* staged = stagedScales[stage];
  const float ofRows = staged[TILE_N + firstRow / 64 + strip];
  #pragma unroll
  for (int j = 0; j < TILE_N; j += 16) {
    const auto ofColumns = *(const Vector<float, 4>*)(staged + j + threadIdx.x % 4 * 4);
    #pragma unroll
    for (int i = 0; i < 8; i++) {
      totals[j / 2 + i] += stepSums[j / 2 + i] * (ofRows * ofColumns.elements[i / 4 * 2 + i % 2]);
    }
  }`;

/** Defines `multiplyPiece`. With `scaled`, it expects {@link scaleStaging}. */
export function promotingProduct(clustered: boolean, scaled: boolean): string {
  const release = releaseStage(clustered);
  return code`
    // While one consumer adds a step's sums to its totals, the tensor cores work for another.
    template <class AfterLastStart>
    __device__ void multiplyPiece(Sum* sums, int steps, int firstRow, Ring& ring, AfterLastStart) {
      Sum stepSums[Layout::PER_STRIP];
      #pragma unroll
      for (int i = 0; i < Layout::COUNT; i++) sums[i] = 0;
      #pragma unroll 1
      do {
        // After a shuffle the compiler builds the descriptors in uniform registers.
        const int stage = ring.stage = __shfl_sync(~0u, ring.stage, 0);
        awaitPhase(ring.filled(stage), ring.parity);
        #pragma unroll
        for (int strip = 0; strip < STRIPS; strip++) {
          #pragma unroll
          for (Sum& sum : stepSums) pinSum(sum);
          beginProducts();
          #pragma unroll
          for (int slice = 0; slice < 4; slice++) {
            startProduct(stepSums, TileA::describe(ring.a() + (firstRow + 64 * strip) * 128, slice),
                         TileB::describe(ring.b(), slice), slice > 0);
          }
          commitProducts();
          awaitProducts<0>();
          #pragma unroll
          for (Sum& sum : stepSums) pinSum(sum);
          ${
            !scaled &&
            code`
              if (strip == STRIPS - 1) {
                ${release}
              }`
          }
          Sum* totals = sums + strip * Layout::PER_STRIP;
          ${scaled ? addScaled : addUnscaled}
        }
        ${scaled && ["__syncwarp();", release]}
        ring.advance();
      } while (--steps > 0);
    }`;
}
