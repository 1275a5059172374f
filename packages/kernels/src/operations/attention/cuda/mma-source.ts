/**
 * The kernel for sm_80 and later. Queries stay in registers, while keys and values come through a
 * ring of stages. Warps take different rows of a tile, different keys of a stage, or both.
 */
import { code } from "../../../source-text.js";

/** Elements after each line in shared memory, so that a fragment's lines miss each other's banks. */
export const linePadding = 8;

export const stages = code`
  struct Stage {
    Input k[TILE_KEYS][PADDED_HEAD + ${linePadding}], v[TILE_KEYS][PADDED_VALUE + ${linePadding}];
  };

  // Lines past the end become zeros, so that nothing past a length is read.
  template <int SIZE, int PITCH>
  __device__ void fetchLines(Input (&tile)[TILE_KEYS][PITCH], const Input* first, int stride, int lines) {
    constexpr unsigned VECTORS = (PITCH - ${linePadding}) / 8, COUNT = TILE_KEYS * VECTORS;
    #pragma unroll
    for (unsigned turn = 0; turn < COUNT; turn += THREADS) {
      const unsigned item = turn + threadIdx.x % THREADS;
      const int line = item / VECTORS, column = item % VECTORS * 8;
      if (item < COUNT) copyAsync<16>(&tile[line][column], first + (line * stride + column), line < lines && column < SIZE);
    }
  }`;

export const warpProducts = code`
  // A warp's rows: their queries, and their softmax so far.
  struct Rows {
    Word queries[STRIPS][PADDED_HEAD / 4];
    Strip strips[STRIPS];

    // Rows past the last one repeat it.
    __device__ Rows(const Problem& problem, const Work& work, int firstRow, int endKey) {
      #pragma unroll
      for (int i = 0; i < 2 * STRIPS; i++) {
        const unsigned row = min(firstRow + Strip::row(i), problem.rows - 1);
        const int head = work.head * problem.group + row % problem.group, query = row / problem.group;
        const KeyRange seen = keysSeen(problem, work, query, query);
        strips[i / 2].place(problem, i % 2, work.sequence, head, query, {seen.first, min(seen.end, endKey)});
        const Input* source = problem.q + problem.qOffset + work.sequence * problem.qBatchStride +
                              head * problem.qHeadStride + query * problem.qTokenStride + Strip::firstColumn();
        #pragma unroll
        for (int column = 0; column < PADDED_HEAD; column += 8) {
          queries[i / 2][column / 4 + i % 2] = column < HEAD_SIZE ? *(const Word*)(source + column) : 0;
        }
      }
    }

    __device__ void attend(const Problem& problem, const Stage& stage, int firstLine, int firstKey) {
      const int lane = threadIdx.x % 32;
      float scores[STRIPS][WARP_KEYS / 2] = {};
      #pragma unroll
      for (int depth = 0; depth < PADDED_HEAD; depth += 16) {
        #pragma unroll
        for (int key = 0; key < WARP_KEYS; key += 16) {
          Word words[4];
          loadMatrices<false>(words, &stage.k[firstLine + key + lane / 16 * 8 + lane % 8][depth + lane / 8 % 2 * 8]);
          #pragma unroll
          for (int i = 0; i < 2 * STRIPS; i++) {
            multiplyBlock(scores[i / 2] + key / 2 + i % 2 * 4, queries[i / 2] + depth / 4, words + i % 2 * 2);
          }
        }
      }

      Word weights[STRIPS][WARP_KEYS / 4];
      #pragma unroll
      for (int strip = 0; strip < STRIPS; strip++) {
        strips[strip].weigh<WARP_KEYS>(problem, scores[strip], firstKey);
        strips[strip].rescale();
        narrowWeights<WARP_KEYS>(weights[strip], scores[strip]);
      }

      #pragma unroll
      for (int key = 0; key < WARP_KEYS; key += 16) {
        #pragma unroll
        for (int column = 0; column < PADDED_VALUE; column += 16) {
          Word words[4];
          loadMatrices<true>(words, &stage.v[firstLine + key + lane % 16][column + lane / 16 * 8]);
          #pragma unroll
          for (int i = 0; i < 2 * STRIPS; i++) {
            multiplyBlock(strips[i / 2].sums + column / 2 + i % 2 * 4, weights[i / 2] + key / 4, words + i % 2 * 2);
          }
        }
      }
    }
  };

  __device__ Output* outputRow(const Problem& problem, const Work& work, unsigned row) {
    return outputRow(problem, work.sequence, work.head * problem.group + row % problem.group, row / problem.group);
  }`;

/** The end of a kernel whose every warp has seen all its rows' keys. */
export const storeRows = code`
  #pragma unroll
  for (int strip = 0; strip < STRIPS; strip++) {
    const int row = work.firstRow + warpRow + 16 * strip + Strip::storedRow();
    own.strips[strip].store(outputRow(problem, work, row), row < problem.rows);
  }`;

/** `ending` may use `own`, `work`, `warpRow`, `keyWarp`, `split`, `usedSplits` and `shared`. */
export function mmaBody(problem: string, ending: string): string {
  return code`
    extern __shared__ __align__(16) unsigned char shared[];
    Stage* stages = (Stage*)shared;
    const Problem problem${problem};
    awaitPreviousLaunch();
    admitNextLaunch();

    const Work work = findWork(problem, blockIdx.x);
    const unsigned lastRow = min(work.firstRow + TILE_ROWS, problem.rows) - 1;
    const KeyRange seen = keysSeen(problem, work, (unsigned)work.firstRow / problem.group, lastRow / problem.group);
    const unsigned keyTiles = max(1, (seen.end - seen.first + TILE_KEYS - 1) / TILE_KEYS);
    const unsigned share = (keyTiles + gridDim.y - 1) / gridDim.y;
    const int split = blockIdx.y, usedSplits = (keyTiles + share - 1) / share;
    if (split >= usedSplits) return;
    const int firstKey = seen.first + split * share * TILE_KEYS, endKey = min(seen.end, firstKey + (int)share * TILE_KEYS);

    const Input* headKeys = k + kOffset + work.sequence * kBatchStride + work.head * kHeadStride;
    const Input* headValues = v + vOffset + work.sequence * vBatchStride + work.head * vHeadStride;
    auto fetch = [&](Stage& stage, int key) {
      if (key < endKey) {
        fetchLines<HEAD_SIZE>(stage.k, headKeys + key * kTokenStride, kTokenStride, endKey - key);
        fetchLines<VALUE_SIZE>(stage.v, headValues + key * vTokenStride, vTokenStride, endKey - key);
      }
      commitCopies();
    };
    #pragma unroll 1
    for (int stage = 0; stage < STAGES - 1; stage++) fetch(stages[stage], firstKey + stage * TILE_KEYS);

    const int warpRow = threadIdx.x / 32 % ROW_WARPS * 16 * STRIPS, keyWarp = threadIdx.x / 32 / ROW_WARPS % KEY_WARPS;
    Rows own(problem, work, work.firstRow + warpRow, endKey);
    const int warpEnd = __shfl_sync(~0u, own.strips[STRIPS - 1].seen[1].end, 31);
    int current = 0, vacant = STAGES - 1;
    #pragma unroll 1
    for (int key = firstKey; key < endKey; key += TILE_KEYS) {
      awaitCopies<STAGES - 2>();
      __syncthreads();
      fetch(stages[vacant], key + (STAGES - 1) * TILE_KEYS);
      const int firstLine = keyWarp * WARP_KEYS;
      if (key + firstLine < warpEnd) own.attend(problem, stages[current], firstLine, key + firstLine);
      vacant = current;
      current = current == STAGES - 1 ? 0 : current + 1;
    }

    ${ending}`;
}
