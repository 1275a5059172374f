import { code } from "../../../source-text.js";

export const simtLayout = code`
  // A thread's sums are runs of neighbouring rows and columns, spread evenly over the tile.
  struct Layout {
    static constexpr int COUNT = THREAD_M * THREAD_N, RUN = 16 / sizeof(Sum);
    static constexpr int THREADS_M = TILE_M / THREAD_M, THREADS_N = TILE_N / THREAD_N;
    static constexpr int LANES_M = THREADS_M % 8 == 0 ? 8 : 4, WARPS_M = THREADS_M / LANES_M;

    __device__ static constexpr int row(int i) { return i % THREAD_M / RUN * THREADS_M * RUN + i % RUN; }
    __device__ static constexpr int column(int i) {
      return i / THREAD_M / RUN * THREADS_N * RUN + i / THREAD_M % RUN;
    }

    // Lanes zigzag in pairs: shared memory then serves 16-byte loads half a warp at a time.
    __device__ static int firstRow() {
      return (threadIdx.x / 32 % WARPS_M * LANES_M + threadIdx.x / 2 % LANES_M) * RUN;
    }
    __device__ static int firstColumn() {
      const int lane = threadIdx.x % 32 / (2 * LANES_M) * 2 + threadIdx.x % 2;
      return (threadIdx.x / 32 / WARPS_M * (32 / LANES_M) + lane) * RUN;
    }
  };

  __device__ void writeSums(const Result& result, Sum* sums, Index batch, Index row, Index column) {
    result.write<Layout>(sums, batch, row + Layout::firstRow(), column + Layout::firstColumn());
  }`;

export const simtFragments = code`
  // Padding spreads the stores of an input that is transposed on its way in over the banks.
  template <class Reader>
  struct alignas(16) SharedTile {
    Sum values[TILE_K][Reader::OUTER + Reader::ALONG_K * Layout::RUN];
    __device__ Sum& at(int outer, int k) { return values[k][outer]; }
  };

  struct Stage {
    SharedTile<ReaderA> a;
    SharedTile<ReaderB> b;
  };

  // What a thread multiplies at one k.
  struct Fragments {
    static constexpr int RUN = Layout::RUN;
    using Run = Vector<Sum, RUN>;
    Run a[THREAD_M / RUN], b[THREAD_N / RUN];

    __device__ void load(Stage& stage, int k) {
      #pragma unroll
      for (int i = 0; i < THREAD_M; i += RUN) {
        a[i / RUN] = *(const Run*)&stage.a.at(Layout::firstRow() + Layout::row(i), k);
      }
      #pragma unroll
      for (int j = 0; j < THREAD_N; j += RUN) {
        b[j / RUN] = *(const Run*)&stage.b.at(Layout::firstColumn() + Layout::column(j * THREAD_M), k);
      }
    }

    // The order snakes, so that each product reuses an operand of the one before.
    __device__ void multiply(Sum* sums) const {
      #pragma unroll
      for (int j = 0; j < THREAD_N; j++) {
        #pragma unroll
        for (int step = 0; step < THREAD_M; step++) {
          const int i = j % 2 ? THREAD_M - 1 - step : step;
          sums[j * THREAD_M + i] += a[i / RUN].elements[i % RUN] * b[j / RUN].elements[j % RUN];
        }
      }
    }
  };`;
