import { code } from "../../../source-text.js";

/** For accumulators as the matrix units leave them: two rows, eight apart, by two columns in every four. */
export const writeMatrixSums = code`
  // The layout after regrouping: each four sums are neighbours in a column of C.
  struct Runs {
    static constexpr int COUNT = Layout::COUNT, RUN = 4;
    __device__ static constexpr int row(int i) { return Layout::row(i / 4 * 4) + i % 4; }
    __device__ static constexpr int column(int i) { return Layout::column(i / 4 * 4); }
  };

  __device__ void swapWithLane(Sum& low, Sum& high, int mask) {
    const bool upper = threadIdx.x & mask;
    const Sum received = __shfl_xor_sync(~0u, upper ? low : high, mask);
    low = upper ? received : low;
    high = upper ? high : received;
  }

  // Four lanes with neighbouring rows transpose their sums, so that stores fill whole sectors.
  __device__ void writeSums(const Result& result, Sum* sums, int batch, int row, int column) {
    #pragma unroll
    for (int i = 0; i < Layout::COUNT; i += 4) {
      swapWithLane(sums[i], sums[i + 1], 4);
      swapWithLane(sums[i + 2], sums[i + 3], 4);
      swapWithLane(sums[i], sums[i + 2], 8);
      swapWithLane(sums[i + 1], sums[i + 3], 8);
    }
    const int taken = threadIdx.x / 4 % 4;
    result.write<Runs>(sums, batch, row + Layout::firstRow() - taken + taken / 2 * 8,
                       column + Layout::firstColumn() + taken % 2);
  }`;
