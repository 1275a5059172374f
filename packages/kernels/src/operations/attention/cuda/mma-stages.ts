/**
 * The ring of stages through which the `mma` kernel's keys and values come. Each way of filling it
 * defines `Loader`, whose `next` waits for a stage and starts refilling the one before.
 */
import { code } from "../../../source-text.js";
import { asyncCopies } from "../../../toolkit/cuda/async-copy.js";
import { memoryBarriers } from "../../../toolkit/cuda/barriers.js";
import { loadBox, tensorMaps } from "../../../toolkit/cuda/tma.js";

export const swizzledTile = code`
  // Panels of 64 columns, whose lines are swizzled in groups of eight as the TMA does it.
  template <int SIZE>
  struct Tile {
    static constexpr int PANELS = (SIZE + 63) / 64;
    uint4 vectors[PANELS][TILE_KEYS][8];

    // The vector at \`column\`, a multiple of 16, or the one after it. \`top\` is a multiple of 8.
    __device__ uint4* at(int top, unsigned line, unsigned column, unsigned second) {
      return &vectors[column / 64][top + line][column / 8 % 8 ^ (second ^ line % 8)];
    }
  };`;

const stage = code`
  ${swizzledTile}

  struct Stage {
    Tile<HEAD_SIZE> k;
    Tile<VALUE_SIZE> v;
  };`;

export const copyLoader = code`
  ${asyncCopies}

  ${stage}

  // Lines past the end become zeros, so that nothing past a length is read.
  template <int SIZE>
  __device__ void copyLines(Tile<SIZE>& tile, const Input* first, int stride, int lines) {
    constexpr unsigned VECTORS = (SIZE + 15) / 16 * 2, COUNT = TILE_KEYS * VECTORS;
    #pragma unroll
    for (unsigned turn = 0; turn < COUNT; turn += THREADS) {
      const unsigned item = turn + threadIdx.x % THREADS, vector = item % VECTORS;
      const int line = item / VECTORS, column = 8 * vector;
      const bool isPresent = line < lines && column < SIZE;
      if (item < COUNT) copyAsync<16>(tile.at(0, line, vector / 2 * 16, vector % 2), first + (line * stride + column), isPresent);
    }
  }

  struct Loader {
    Stage* stages;
    const Input *k, *v;
    int kStride, vStride, endKey, current = STAGES - 1;

    __device__ void fetch(int stage, int key) {
      if (key < endKey) {
        copyLines(stages[stage].k, k + key * kStride, kStride, endKey - key);
        copyLines(stages[stage].v, v + key * vStride, vStride, endKey - key);
      }
      commitCopies();
    }

    __device__ Stage& next(int key) {
      awaitCopies<STAGES - 2>();
      __syncthreads();
      fetch(current, key + (STAGES - 1) * TILE_KEYS);
      current = current == STAGES - 1 ? 0 : current + 1;
      return stages[current];
    }
  };`;

export const startCopyLoader = code`
  Loader loader{(Stage*)memory,
                k + kOffset + work.sequence * kBatchStride + work.head * kHeadStride,
                v + vOffset + work.sequence * vBatchStride + work.head * vHeadStride,
                (int)kTokenStride, (int)vTokenStride, share.endKey};`;

const clearValues = code`
  // The TMA brings whatever lies past a length, and a weight of 0 does not cancel a NaN.
  if (key + TILE_KEYS > work.keys) {
    for (int item = 8 * (work.keys - key) + threadIdx.x; item < 8 * TILE_KEYS; item += THREADS) {
      for (auto& panel : stages[current].v.vectors) panel[item / 8][item % 8] = {};
    }
    __syncthreads();
  }`;

export function tmaLoader(lengths: boolean): string {
  return code`
    ${memoryBarriers}

    ${tensorMaps}

    ${loadBox(4)}

    ${stage}

    // A barrier for each stage follows the last one.
    __device__ unsigned barrierOf(const void* stages, int stage) {
      return (unsigned)__cvta_generic_to_shared(stages) + STAGES * sizeof(Stage) + 8 * stage;
    }

    struct Loader {
      Stage* stages;
      const TensorMap &k, &v;
      int kOffset, vOffset;
      Work work;
      int endKey, current = STAGES - 1, parity = 1;

      template <int SIZE>
      __device__ void load(Tile<SIZE>& tile, const TensorMap& map, int offset, int key, unsigned barrier) {
        #pragma unroll
        for (int panel = 0; panel < Tile<SIZE>::PANELS; panel++) {
          const unsigned target = (unsigned)__cvta_generic_to_shared(tile.vectors[panel]);
          loadBox(map, {offset + 64 * panel, key, work.head, work.sequence}, target, barrier);
        }
      }

      __device__ void fetch(int stage, int key) {
        if (threadIdx.x > 0 || key >= endKey) return;
        const unsigned barrier = barrierOf(stages, stage);
        expectBytes(barrier, sizeof(Stage));
        load(stages[stage].k, k, kOffset, key, barrier);
        load(stages[stage].v, v, vOffset, key, barrier);
      }

      __device__ Stage& next(int key) {
        __syncthreads();
        fetch(current, key + (STAGES - 1) * TILE_KEYS);
        if (++current == STAGES) current = 0, parity ^= 1;
        awaitPhase(barrierOf(stages, current), parity);
        ${lengths && clearValues}
        return stages[current];
      }
    };`;
}

/** What can be done while the launch before still runs. */
export const prepareTmaLoader = code`
  if (threadIdx.x == 0) {
    prefetchMap(k), prefetchMap(v);
    for (int stage = 0; stage < STAGES; stage++) initBarrier(barrierOf(memory, stage), 1);
    publishShared();
  }`;

export const startTmaLoader =
  "Loader loader{(Stage*)memory, k, v, kOffset, vOffset, work, share.endKey};";
