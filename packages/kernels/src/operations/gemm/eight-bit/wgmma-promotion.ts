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

/** How a consumer promotes its sums. */
export interface Promotion {
  readonly clustered: boolean;
  /** Whether blocks' scales are applied. That expects {@link scaleStaging}. */
  readonly scaled: boolean;
  /** With two sets of a step's sums, one is promoted while the tensor cores fill the other. */
  readonly stepSets: number;
  /** The columns whose scales are read while the products run, as far as registers allow. */
  readonly earlyColumns: number;
}

const startStep = code`
  // Starts the products of one strip of the ring's current stage.
  __device__ void startStep(Sum (&stepSums)[Layout::PER_STRIP], const Ring& ring, int row) {
    #pragma unroll
    for (Sum& sum : stepSums) pinSum(sum);
    beginProducts();
    #pragma unroll
    for (int slice = 0; slice < 4; slice++) {
      startProduct(stepSums, TileA::describe(ring.a() + row * 128, slice), TileB::describe(ring.b(), slice), slice > 0);
    }
    commitProducts();
  }

  __device__ int awaitStage(Ring& ring) {
    // After a shuffle the compiler builds the descriptors in uniform registers.
    ring.stage = __shfl_sync(~0u, ring.stage, 0);
    awaitPhase(ring.filled(ring.stage), ring.parity);
    return ring.stage;
  }`;

function promote({ clustered, scaled, earlyColumns }: Promotion): string {
  const awaitSums = code`
    awaitProducts<PENDING>();
    #pragma unroll
    for (Sum& sum : stepSums) pinSum(sum);`;
  const release = code`
    if (strip == STRIPS - 1) {
      ${scaled && "__syncwarp();"}
      ${releaseStage(clustered)}
    }`;
  const unscaled = code`
    ${awaitSums}
    ${release}
    #pragma unroll
    for (int i = 0; i < Layout::PER_STRIP; i++) totals[i] += stepSums[i];`;
  const withScales = code`
    constexpr int EARLY = ${earlyColumns};
    const float ofRows = stagedScales[stage][TILE_N + firstRow / 64 + strip];
    float scales[TILE_N / 4];
    auto readScales = [&](int column) {
      const auto ofColumns = *(const Vector<float, 4>*)(stagedScales[stage] + column + threadIdx.x % 4 * 4);
      #pragma unroll
      for (int i = 0; i < 4; i++) pinSum(scales[column / 4 + i] = ofRows * ofColumns.elements[i]);
    };
    #pragma unroll
    for (int column = 0; column < EARLY; column += 16) readScales(column);
    ${awaitSums}
    #pragma unroll
    for (int column = 0; column < TILE_N; column += 16) {
      #pragma unroll
      for (int i = column / 2; i < column / 2 + 8; i++) totals[i] += stepSums[i] * scales[i / 4 * 2 + i % 2];
      if (column + EARLY < TILE_N) readScales(column + EARLY);
    }
    ${release}`;
  return code`
    // Waits until only PENDING later steps are running, and adds a strip's sums to its totals.
    template <int PENDING>
    __device__ void promote(Sum* sums, Sum (&stepSums)[Layout::PER_STRIP], const Ring& ring, int stage, int firstRow, int strip) {
      Sum* totals = sums + strip * Layout::PER_STRIP;
      ${scaled ? withScales : unscaled}
    }`;
}

const inTurn = code`
  // While one consumer promotes its sums, the tensor cores work for another.
  Sum stepSums[Layout::PER_STRIP];
  #pragma unroll 1
  do {
    const int stage = awaitStage(ring);
    #pragma unroll
    for (int strip = 0; strip < STRIPS; strip++) {
      startStep(stepSums, ring, firstRow + 64 * strip);
      promote<0>(sums, stepSums, ring, stage, firstRow, strip);
    }
    ring.advance();
  } while (--steps > 0);`;

const overlapped = code`
  // Each step starts before the one before it is promoted.
  Sum even[Layout::PER_STRIP], odd[Layout::PER_STRIP];
  auto start = [&](Sum (&stepSums)[Layout::PER_STRIP]) {
    const int stage = awaitStage(ring);
    startStep(stepSums, ring, firstRow);
    ring.advance();
    return stage;
  };
  #pragma unroll 1
  for (; steps >= 4; steps -= 4) {
    const int first = start(even), second = start(odd);
    promote<1>(sums, even, ring, first, firstRow, 0);
    const int third = start(even);
    promote<1>(sums, odd, ring, second, firstRow, 0);
    const int fourth = start(odd);
    promote<1>(sums, even, ring, third, firstRow, 0);
    promote<0>(sums, odd, ring, fourth, firstRow, 0);
  }
  #pragma unroll 1
  for (; steps > 0; steps--) promote<0>(sums, even, ring, start(even), firstRow, 0);`;

/** Defines `multiplyPiece`. Two sets of sums need a consumer with one strip. */
export function promotingProduct(promotion: Promotion): string {
  return code`
    ${startStep}

    ${promote(promotion)}

    template <class AfterLastStart>
    __device__ void multiplyPiece(Sum* sums, int steps, int firstRow, Ring& ring, AfterLastStart) {
      #pragma unroll
      for (int i = 0; i < Layout::COUNT; i++) sums[i] = 0;
      ${promotion.stepSets === 2 ? overlapped : inTurn}
    }`;
}
