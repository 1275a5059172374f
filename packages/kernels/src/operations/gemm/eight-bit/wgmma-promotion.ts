/**
 * Hopper's tensor cores keep only about 14 bits of an fp8 sum. So each step of 128 is summed apart,
 * and then added to f32 totals on the ordinary cores, which also apply a block's scales.
 */
import { code } from "../../../source-text.js";
import { releaseStage } from "../cuda/wgmma-consumer.js";
import type { Scaling } from "./wgmma-scales.js";

/** How a consumer promotes its sums. */
export interface Promotion {
  readonly clustered: boolean;
  /** With two sets of a step's sums, one is promoted while the tensor cores fill the other. */
  readonly stepSets: number;
  readonly scaling?: Scaling;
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

function promote({ clustered, scaling }: Promotion): string {
  const release = code`
    if (strip == STRIPS - 1) {
      ${scaling && "__syncwarp();"}
      ${releaseStage(clustered)}
    }`;
  const add = code`
    #pragma unroll
    for (int i = 0; i < Layout::PER_STRIP; i++) totals[i] += stepSums[i];`;
  return code`
    // Waits until only PENDING later steps are running, and adds a strip's sums to its totals.
    template <int PENDING>
    __device__ void promote(Sum* sums, Sum (&stepSums)[Layout::PER_STRIP], const Ring& ring, int stage, int firstRow, int strip) {
      Sum* totals = sums + strip * Layout::PER_STRIP;
      ${scaling?.read}
      awaitProducts<PENDING>();
      #pragma unroll
      for (Sum& sum : stepSums) pinSum(sum);
      ${scaling ? [scaling.add, release] : [release, add]}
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
