/**
 * The kernel for sm_80 and later. Queries stay in registers, while keys and values come through a
 * ring of stages. Warps take different rows of a tile, different keys of a stage, or both.
 */
import { code } from "../../../source-text.js";
import { prepareTmaLoader, startCopyLoader, startTmaLoader } from "./mma-stages.js";

export const shares = code`
  // A block's rows, and its split of the keys that they see. A short range leaves some splits unused.
  struct Share {
    Work work;
    int rows, firstKey, endKey, usedSplits;
  };

  __device__ Share findShare(const Problem& problem, int split) {
    const Work work = findWork(problem, blockIdx.x);
    const unsigned lastRow = min(work.firstRow + TILE_ROWS, problem.rows) - 1;
    const KeyRange seen = keysSeen(problem, work, (unsigned)work.firstRow / problem.group, lastRow / problem.group);
    const unsigned keyTiles = max(1, (seen.end - seen.first + TILE_KEYS - 1) / TILE_KEYS);
    const unsigned tilesEach = (keyTiles + problem.splits - 1) / problem.splits;
    const int keysEach = tilesEach * TILE_KEYS, firstKey = seen.first + split * keysEach;
    return {work, (int)lastRow + 1 - work.firstRow, firstKey, min(seen.end, firstKey + keysEach),
            int((keyTiles + tilesEach - 1) / tilesEach)};
  }`;

/** How a warp keeps and multiplies its queries. */
interface Multiplying {
  /** Declares `queries`. */
  readonly queries: string;
  /** Reads a thread's two values at `column` of its row `i`, which starts at `source`. */
  readonly readQueries: string;
  /** Defines `attend`. */
  readonly attend: string;
}

export function warpRows({ queries, readQueries, attend }: Multiplying): string {
  return code`
    // A warp's rows: their queries, and their softmax so far.
    struct Rows {
      ${queries}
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
            ${readQueries}
          }
        }
      }

      ${attend}
    };

    __device__ Output* outputRow(const Problem& problem, const Work& work, unsigned row) {
      return outputRow(problem, work.sequence, work.head * problem.group + row % problem.group, row / problem.group);
    }`;
}

export const warpProducts: string = warpRows({
  queries: "Word queries[STRIPS][PADDED_HEAD / 4];",
  readQueries:
    "queries[i / 2][column / 4 + i % 2] = column < HEAD_SIZE ? *(const Word*)(source + column) : 0;",
  attend: code`
    __device__ void attend(const Problem& problem, Stage& stage, int firstLine, int firstKey) {
      const int lane = threadIdx.x % 32;
      float scores[STRIPS][WARP_KEYS / 2] = {};
      #pragma unroll
      for (int depth = 0; depth < PADDED_HEAD; depth += 16) {
        #pragma unroll
        for (int key = 0; key < WARP_KEYS; key += 16) {
          Word words[4];
          loadMatrices<false>(words, stage.k.at(firstLine + key + lane / 16 * 8, lane % 8, depth, lane / 8 % 2));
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
          loadMatrices<true>(words, stage.v.at(firstLine + key, lane % 16, column, lane / 16));
          #pragma unroll
          for (int i = 0; i < 2 * STRIPS; i++) {
            multiplyBlock(strips[i / 2].sums + column / 2 + i % 2 * 4, weights[i / 2] + key / 4, words + i % 2 * 2);
          }
        }
      }
    }`,
});

/** The end of a kernel whose every warp has seen all its rows' keys. */
export const storeRows = code`
  #pragma unroll
  for (int strip = 0; strip < STRIPS; strip++) {
    const int row = work.firstRow + warpRow + 16 * strip + Strip::storedRow();
    own.strips[strip].store(outputRow(problem, work, row), row < problem.rows);
  }`;

/** `ending` may use `own`, `share`, `work`, `warpRow`, `keyWarp` and `memory`. */
export function mmaBody(problem: string, tma: boolean, ending: string): string {
  return code`
    extern __shared__ __align__(128) unsigned char shared[];
    unsigned char* memory = shared${tma && " + (-(unsigned)__cvta_generic_to_shared(shared) & 1023)"};
    const Problem problem${problem};
    ${tma && prepareTmaLoader}
    awaitPreviousLaunch();
    admitNextLaunch();

    const Share share = findShare(problem, blockIdx.y);
    const Work& work = share.work;
    if (blockIdx.y >= share.usedSplits) return;
    ${tma ? startTmaLoader : startCopyLoader}
    #pragma unroll 1
    for (int stage = 0; stage < STAGES - 1; stage++) loader.fetch(stage, share.firstKey + stage * TILE_KEYS);

    const int warpRow = threadIdx.x / 32 % ROW_WARPS * 16 * STRIPS, keyWarp = threadIdx.x / 32 / ROW_WARPS % KEY_WARPS;
    Rows own(problem, work, work.firstRow + warpRow, share.endKey);
    const int warpEnd = __shfl_sync(~0u, own.strips[STRIPS - 1].seen[1].end, 31), firstLine = keyWarp * WARP_KEYS;
    #pragma unroll 1
    for (int key = share.firstKey; key < share.endKey; key += TILE_KEYS) {
      Stage& stage = loader.next(key);
      if (key + firstLine < warpEnd) own.attend(problem, stage, firstLine, key + firstLine);
    }

    ${ending}`;
}
