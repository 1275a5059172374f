/** The tensor-core kernels put neighbouring rows where a fragment has rows eight apart. */
import { code } from "../../../source-text.js";

/** Defines `writePairs`, which takes a thread's first row and column. Expects `WEIGHT_UNIT`. */
export const rowPairs = code`
  // Of each eight columns a thread has two, and of each of those two neighbouring rows.
  template <int COUNT_>
  struct RowPairs {
    static constexpr int COUNT = COUNT_, RUN = 2;
    __device__ static constexpr int row(int i) { return i % 2; }
    __device__ static constexpr int column(int i) { return i / 4 * 8 + i / 2 % 2; }
  };

  template <int COUNT>
  __device__ void writePairs(const Result& result, const Sum* sums, int row, int column) {
    Sum pairs[COUNT];
    #pragma unroll
    for (int i = 0; i < COUNT; i++) pairs[i] = WEIGHT_UNIT * sums[i / 4 * 4 + i % 2 * 2 + i / 2 % 2];
    result.write<RowPairs<COUNT>>(pairs, 0, row, column);
  }`;
