/** How a warpgroup multiplies a piece from the ring. */
import { code } from "../../../source-text.js";
import { phaseTest } from "../../../toolkit/cuda/barriers.js";

export const consumerLayout = code`
  // A consumer's sums are STRIPS of 64 rows. A thread holds two rows by two columns in every eight.
  struct Layout {
    static constexpr int PER_STRIP = TILE_N / 2, COUNT = STRIPS * PER_STRIP;
    __device__ static constexpr int row(int i) { return i / PER_STRIP * 64 + i / 2 % 2 * 8; }
    __device__ static constexpr int column(int i) { return i % PER_STRIP / 4 * 8 + i % 2; }
    __device__ static int firstRow() { return threadIdx.x % 128 / 32 * 16 + threadIdx.x % 32 / 4; }
    __device__ static int firstColumn() { return threadIdx.x % 4 * 2; }
  };`;

/** The statement by which a warp tells the producers that it has done with a `stage`. */
export function releaseStage(clustered: boolean): string {
  return clustered
    ? "if (threadIdx.x % 32 < CLUSTER_M * CLUSTER_N) arriveAtBlock(ring.emptied(stage), threadIdx.x % 32);"
    : "if (threadIdx.x % 32 == 0) arriveAt(ring.emptied(stage));";
}

export function consumerProduct(clustered: boolean): string {
  return code`
    ${phaseTest}

    // Each step's products start before those of the step before are awaited.
    template <class AfterLastStart>
    __device__ void multiplyPiece(Sum* sums, int steps, int firstRow, Ring& ring, AfterLastStart afterLastStart) {
      auto release = [&](int stage) {
        ${releaseStage(clustered)}
      };
      #pragma unroll
      for (int i = 0; i < Layout::COUNT; i++) pinSum(sums[i] = 0);
      int previous = -1;
      int filled = 0;
      ring.stage = __shfl_sync(~0u, ring.stage, 0);
      unsigned next = TileA::locate(ring.a() + firstRow * 128);
      const unsigned toB = TileB::locate(ring.b()) - next;
      #pragma unroll 1
      do {
        // After a shuffle the compiler builds the descriptors in uniform registers.
        const unsigned a = __shfl_sync(~0u, next, 0), b = a + toB;
        auto startSlice = [&](int slice) {
          #pragma unroll
          for (int strip = 0; strip < STRIPS; strip++) {
            startProduct(sums + strip * Layout::PER_STRIP, TileA::sliceAt(a + strip * 64 * 128 / 16, slice), TileB::sliceAt(b, slice));
          }
        };
        const int stage = ring.stage;
        if (!filled) awaitPhase(ring.filled(stage), ring.parity);
        beginProducts();
        startSlice(0);
        // The next step is readied here, since the tensor cores would idle if that came between two steps.
        ring.advance();
        next = TileA::locate(ring.a() + firstRow * 128);
        filled = hasPhase(ring.filled(ring.stage), ring.parity);
        startSlice(1), startSlice(2), startSlice(3);
        commitProducts();
        awaitProducts<1>();
        if (previous >= 0) release(previous);
        previous = stage;
      } while (--steps > 0);
      afterLastStart();
      awaitProducts<0>();
      release(previous);
      #pragma unroll
      for (int i = 0; i < Layout::COUNT; i++) pinSum(sums[i]);
    }`;
}
