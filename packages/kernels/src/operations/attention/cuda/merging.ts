/**
 * The end of the decoding kernel. The warps that took different keys merge through shared memory.
 * Each split then leaves its rows in memory. The last to arrive merges them, unless they are so many
 * that a second launch is quicker. Nobody waits, and the order is fixed, so every run gives the same bits.
 */
import { code } from "../../../source-text.js";
import { arrivalCounters } from "../../../toolkit/cuda/split-k.js";
import { scoreFloors } from "../signature.js";

/** The floats after a row's sums. The first two are its maximum and its total. */
export const partialPadding = 8;
const splitsInFlight = 16;

export const merging = code`
  ${arrivalCounters}

  // Four columns of a row, over some of its keys.
  struct Partial {
    static constexpr int PITCH = PADDED_VALUE + ${partialPadding}, TILE = TILE_ROWS * PITCH;
    float4 sums = {};
    float most = ${scoreFloors.start}f, total = 0;

    template <bool IS_GLOBAL>
    __device__ static Partial read(const float* row, int column) {
      const float4* sums = (const float4*)(row + column);
      const float2* at = (const float2*)(row + PADDED_VALUE);
      const float2 state = IS_GLOBAL ? __ldcg(at) : *at;
      return {IS_GLOBAL ? __ldcg(sums) : *sums, state.x, state.y};
    }

    __device__ void add(const Partial& other) {
      const float raised = fmaxf(most, other.most);
      const float kept = powerOfTwo(most - raised), added = powerOfTwo(other.most - raised);
      sums = {sums.x * kept + other.sums.x * added, sums.y * kept + other.sums.y * added,
              sums.z * kept + other.sums.z * added, sums.w * kept + other.sums.w * added};
      total = total * kept + other.total * added;
      most = raised;
    }

    __device__ void write(float* row, int column) const {
      __stcg((float4*)(row + column), sums);
      if (column == 0) __stcg((float2*)(row + PADDED_VALUE), float2{most, total});
    }

    __device__ void store(Output* target) const {
      const float scale = __fdividef(1, fmaxf(total, 1e-30f));
      *(uint2*)target = {narrowPair(sums.x * scale, sums.y * scale), narrowPair(sums.z * scale, sums.w * scale)};
    }
  };

  __device__ void shareStrip(const Strip& strip, float* firstRow) {
    #pragma unroll
    for (int i = 0; i < PADDED_VALUE / 2; i += 2) {
      float* row = firstRow + Strip::row(Strip::half(i)) * Partial::PITCH;
      *(float2*)(row + Strip::firstColumn() + Strip::column(i)) = {strip.sums[i], strip.sums[i + 1]};
    }
    #pragma unroll
    for (int half = 0; half < 2; half++) {
      const float2 state = {strip.most[half], strip.wholeTotal(half)};
      if (Strip::firstColumn() == 0) *(float2*)(firstRow + Strip::row(half) * Partial::PITCH + PADDED_VALUE) = state;
    }
  }

  constexpr int ROW_QUADS = VALUE_SIZE / 4;

  __device__ float* splitsOfTile(const Problem& problem, float* partials) {
    return partials + (long long)blockIdx.x * problem.splits * Partial::TILE;
  }

  __device__ void mergeSplits(const Problem& problem, const Share& share, float* partials, unsigned quad) {
    constexpr int IN_FLIGHT = ${splitsInFlight};
    const int row = quad / ROW_QUADS, column = quad % ROW_QUADS * 4;
    const float* source = splitsOfTile(problem, partials) + row * Partial::PITCH;
    Partial merged;
    for (int first = 0; first < share.usedSplits; first += IN_FLIGHT) {
      Partial others[IN_FLIGHT];
      #pragma unroll
      for (int i = 0; i < IN_FLIGHT; i++) {
        if (first + i < share.usedSplits) others[i] = Partial::read<true>(source + (first + i) * Partial::TILE, column);
      }
      #pragma unroll
      for (int i = 0; i < IN_FLIGHT; i++) merged.add(others[i]);
    }
    merged.store(outputRow(problem, share.work, share.work.firstRow + row) + column);
  }`;

export const mergeRows = code`
  float* ofWarps = (float*)memory;
  __syncthreads();
  #pragma unroll
  for (int strip = 0; strip < STRIPS; strip++) {
    shareStrip(own.strips[strip], ofWarps + keyWarp * Partial::TILE + (warpRow + 16 * strip) * Partial::PITCH);
  }
  __syncthreads();

  #pragma unroll 1
  for (unsigned quad = threadIdx.x; quad < share.rows * ROW_QUADS; quad += THREADS) {
    const int row = quad / ROW_QUADS, column = quad % ROW_QUADS * 4;
    Partial merged;
    #pragma unroll
    for (int warp = 0; warp < KEY_WARPS; warp++) {
      merged.add(Partial::read<false>(ofWarps + warp * Partial::TILE + row * Partial::PITCH, column));
    }
    if (share.usedSplits == 1) merged.store(outputRow(problem, work, work.firstRow + row) + column);
    else merged.write(splitsOfTile(problem, partials) + blockIdx.y * Partial::TILE + row * Partial::PITCH, column);
  }
  if (share.usedSplits == 1 || mergesApart) return;

  const int last = share.usedSplits - 1;
  __syncthreads();
  if (!__syncthreads_or(threadIdx.x == 0 && countArrival(arrivals + blockIdx.x, last) == last)) return;
  #pragma unroll 1
  for (unsigned quad = threadIdx.x; quad < share.rows * ROW_QUADS; quad += THREADS) mergeSplits(problem, share, partials, quad);`;

/** The body of the second launch, which has a thread for every four columns of each row. */
export function mergeBody(problem: string): string {
  return code`
    const Problem problem${problem};
    awaitPreviousLaunch();
    admitNextLaunch();
    const Share share = findShare(problem, 0);
    const unsigned quad = blockIdx.y * THREADS + threadIdx.x;
    if (share.usedSplits > 1 && quad < share.rows * ROW_QUADS) mergeSplits(problem, share, partials, quad);`;
}

/** Defines `mergeBlocks`, for each tile, and `mergesApart`, by the waits for memory that one block would have. */
export function mergeSizes(tileRows: number, threads: number): Record<string, string> {
  return {
    mergeBlocks: `ceil(min(rows, ${tileRows}) * valueSize / ${4 * threads})`,
    mergesApart: `1 if splits > 1 and mergeBlocks * ceil(splits / ${splitsInFlight}) > 2 else 0`,
  };
}
