/** What the `mma` kernel does otherwise in f32, where every factor is split into three bf16 parts. */
import { code } from "../../../source-text.js";
import { bfloatParts, partFragments } from "../../../toolkit/cuda/bf16-parts.js";
import { warpRows } from "./mma-source.js";
import { swizzledTile } from "./mma-stages.js";

/** Its first stage is the threads' registers, and its second holds the parts in shared memory. */
export const splittingLoader = code`
  ${bfloatParts}

  ${partFragments}

  ${swizzledTile}

  template <int SIZE>
  struct TileParts {
    Tile<SIZE> high, middle, low;

    template <bool TRANSPOSE>
    __device__ Fragment load(int top, unsigned line, unsigned column, unsigned second) {
      Fragment fragment;
      loadMatrices<TRANSPOSE>(fragment.high, high.at(top, line, column, second));
      loadMatrices<TRANSPOSE>(fragment.middle, middle.at(top, line, column, second));
      loadMatrices<TRANSPOSE>(fragment.low, low.at(top, line, column, second));
      return fragment;
    }
  };

  struct Stage {
    TileParts<HEAD_SIZE> k;
    TileParts<VALUE_SIZE> v;
  };

  // A thread's share of a tile, in runs of eight values.
  template <int SIZE>
  struct Fetched {
    static constexpr unsigned RUNS = (SIZE + 15) / 16 * 2, COUNT = TILE_KEYS * RUNS, TURNS = (COUNT + THREADS - 1) / THREADS;
    Vector<float2, 2> halves[TURNS][2];

    // Lines past the end become zeros, so that nothing past a length is read.
    __device__ void fetch(const Input* first, int stride, int lines) {
      #pragma unroll
      for (int i = 0; i < 2 * TURNS; i++) {
        const unsigned item = i / 2 * THREADS + threadIdx.x;
        const int line = item / RUNS, column = item % RUNS * 8 + i % 2 * 4;
        const bool isPresent = line < min(lines, TILE_KEYS) && column < SIZE;
        halves[i / 2][i % 2] = isPresent ? *(const Vector<float2, 2>*)(first + (line * stride + column)) : Vector<float2, 2>{};
      }
    }

    __device__ void split(TileParts<SIZE>& tile) const {
      #pragma unroll
      for (int turn = 0; turn < TURNS; turn++) {
        const unsigned item = turn * THREADS + threadIdx.x, run = item % RUNS;
        auto place = [&](Tile<SIZE>& part) { return part.at(0, item / RUNS, run / 2 * 16, run % 2); };
        Fragment parts;
        #pragma unroll
        for (int i = 0; i < 4; i++) parts.set(i, splitPair(halves[turn][i / 2].elements[i % 2]));
        if (item < COUNT) parts.store(place(tile.high), place(tile.middle), place(tile.low));
      }
    }
  };

  struct Loader {
    Stage* stage;
    const Input *k, *v;
    int kStride, vStride, endKey;
    Fetched<HEAD_SIZE> keys;
    Fetched<VALUE_SIZE> values;

    __device__ void fetch(int, int key) {
      if (key >= endKey) return;
      keys.fetch(k + key * kStride, kStride, endKey - key);
      values.fetch(v + key * vStride, vStride, endKey - key);
    }

    __device__ Stage& next(int key) {
      __syncthreads();
      keys.split(stage->k), values.split(stage->v);
      fetch(0, key + TILE_KEYS);
      __syncthreads();
      return *stage;
    }
  };`;

const attend = code`
  __device__ void attend(const Problem& problem, Stage& stage, int firstLine, int firstKey) {
    const int lane = threadIdx.x % 32;
    float scores[WARP_KEYS / 2] = {};
    #pragma unroll
    for (int depth = 0; depth < PADDED_HEAD; depth += 16) {
      #pragma unroll
      for (int key = 0; key < WARP_KEYS; key += 16) {
        multiplyParts(scores + key / 2, queries[depth / 16],
                      stage.k.load<false>(firstLine + key + lane / 16 * 8, lane % 8, depth, lane / 8 % 2));
      }
    }
    strips[0].weigh<WARP_KEYS>(problem, scores, firstKey);
    strips[0].rescale();

    #pragma unroll
    for (int key = 0; key < WARP_KEYS; key += 16) {
      Fragment weights;
      #pragma unroll
      for (int i = 0; i < 4; i++) weights.set(i, splitFinite({scores[key / 2 + 2 * i], scores[key / 2 + 2 * i + 1]}));
      #pragma unroll
      for (int column = 0; column < PADDED_VALUE; column += 16) {
        multiplyParts(strips[0].sums + column / 2, weights, stage.v.load<true>(firstLine + key, lane % 16, column, lane / 16));
      }
    }
  }`;

/** For warps with one strip. */
export const partsProducts = code`
  // Adds a product of 16 x 16 x 16. The tensor cores truncate their sums, so it is summed apart,
  // with its large terms last, and is added on the ordinary cores, which round.
  __device__ void multiplyParts(float* sums, const Fragment& a, const Fragment& b) {
    float block[8] = {};
    auto add = [&](const Word* ofA, const Word* ofB) { multiplyBlock(block, ofA, ofB), multiplyBlock(block + 4, ofA, ofB + 2); };
    add(a.low, b.high), add(a.high, b.low), add(a.middle, b.middle);
    add(a.middle, b.high), add(a.high, b.middle), add(a.high, b.high);
    #pragma unroll
    for (int i = 0; i < 8; i++) sums[i] += block[i];
  }

  ${warpRows({
    queries: "Fragment queries[PADDED_HEAD / 16];",
    readQueries:
      "queries[column / 16].set(column / 4 % 4 + i, splitPair(column < HEAD_SIZE ? *(const float2*)(source + column) : float2{}));",
    attend,
  })}`;
