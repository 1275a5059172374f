/**
 * The end of the decoding kernel. The warps that took different keys merge through shared memory.
 * Each split then leaves its rows in memory, and the last to arrive merges them in the order of the
 * keys: nobody waits, and every run gives the same bits.
 */
import { code } from "../../../source-text.js";
import { arrivalCounters } from "../../../toolkit/cuda/split-k.js";
import { scoreFloors } from "../signature.js";

/** The floats after a row's sums. The first two are its maximum and its total. */
export const partialPadding = 8;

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

  template <class Visit>
  __device__ void forEachQuad(int rows, Visit visit) {
    #pragma unroll 1
    for (unsigned item = threadIdx.x; item < rows * VALUE_SIZE / 4; item += THREADS) {
      visit(item / (VALUE_SIZE / 4), item % (VALUE_SIZE / 4) * 4);
    }
  }`;

export const mergeRows = code`
  float* ofWarps = (float*)shared;
  __syncthreads();
  #pragma unroll
  for (int strip = 0; strip < STRIPS; strip++) {
    shareStrip(own.strips[strip], ofWarps + keyWarp * Partial::TILE + (warpRow + 16 * strip) * Partial::PITCH);
  }
  __syncthreads();

  const int liveRows = lastRow + 1 - work.firstRow;
  float* ofSplits = partials + (long long)blockIdx.x * gridDim.y * Partial::TILE;
  forEachQuad(liveRows, [&](int row, int column) {
    Partial merged;
    #pragma unroll
    for (int warp = 0; warp < KEY_WARPS; warp++) {
      merged.add(Partial::read<false>(ofWarps + warp * Partial::TILE + row * Partial::PITCH, column));
    }
    if (usedSplits == 1) merged.store(outputRow(problem, work, work.firstRow + row) + column);
    else merged.write(ofSplits + split * Partial::TILE + row * Partial::PITCH, column);
  });
  if (usedSplits == 1) return;
  __syncthreads();
  if (!__syncthreads_or(threadIdx.x == 0 && countArrival(arrivals + blockIdx.x, usedSplits - 1) == usedSplits - 1)) return;

  forEachQuad(liveRows, [&](int row, int column) {
    constexpr int IN_FLIGHT = 16;
    Partial merged;
    for (int first = 0; first < usedSplits; first += IN_FLIGHT) {
      Partial others[IN_FLIGHT];
      #pragma unroll
      for (int i = 0; i < IN_FLIGHT; i++) {
        const float* source = ofSplits + (first + i) * Partial::TILE + row * Partial::PITCH;
        if (first + i < usedSplits) others[i] = Partial::read<true>(source, column);
      }
      #pragma unroll
      for (int i = 0; i < IN_FLIGHT; i++) merged.add(others[i]);
    }
    merged.store(outputRow(problem, work, work.firstRow + row) + column);
  });`;
