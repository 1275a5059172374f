/** How Hopper's kernel reads packed weights: a tile and its tables arrive as they lie. */
import { code } from "../../../source-text.js";
import { buffer, scalar } from "../../../toolkit/cuda/entry-point.js";
import { loadBytes } from "../../../toolkit/cuda/tma.js";
import { packedSizes } from "../../pack/layout.js";
import { packedEntries, tableParameters } from "./tables.js";
import type { Parameters, WeightFeed } from "./wgmma-plan.js";

const weights = code`
  // A thread's share of each stage: its words, and the entries of its pair of rows.
  struct Weights {
    unsigned ownWords, ownTables, tables, words[2 * BITS];

    __device__ Weights(const Source&, const Piece&, int consumer)
        : ownWords(consumer * WEIGHT_BYTES + threadIdx.x % TEAM / 32 * (WEIGHT_BYTES / 4) + threadIdx.x % 32 * 16),
          ownTables(CONSUMERS * WEIGHT_BYTES + consumer * TABLE_BYTES) {}

    __device__ void arrive(unsigned stage) {
      tables = stage + ownTables;
      #pragma unroll
      for (int i = 0; i < 2 * BITS; i += 4) readWords(words + i, stage + ownWords + i * 128);
    }

    __device__ void enter(Entry* entries, int group) const {
      const auto scales = (const Input*)__cvta_shared_to_generic(tables);
      PairEntries::load(scales, (const unsigned char*)(scales + 64 * GROUPS), 32 * group + threadIdx.x % TEAM / 4).decode(entries);
    }

    __device__ static constexpr unsigned gainOf(int row) { return gainOfPair(row); }

    __device__ void mask(unsigned* fragments, int first) const {
      #pragma unroll
      for (int i = 0; i < 4 * BATCH; i++) fragments[i] = maskPair(words[(4 * first + i) * BITS / 16], i % (16 / BITS));
    }
  };`;

function source({ zeroPoints }: Parameters): string {
  return code`
    struct Source {
      const unsigned char* a;
      const Input* scales;
      ${zeroPoints && "const unsigned char* zeroPoints;"}
      int rows, steps;

      // Tiles past an end repeat the last: their sums are not stored, or their part of B is zero.
      __device__ unsigned tileOf(unsigned row, unsigned k, int consumer) const {
        return min(row / 64 + consumer % CONSUMERS_M, rows - 1u) * steps + min(k / 128 + consumer / CONSUMERS_M, steps - 1u);
      }
      __device__ const void* weightsOf(unsigned tile) const { return a + (unsigned long long)tile * WEIGHT_BYTES; }
      __device__ unsigned entriesOf(unsigned tile) const { return tile / (BLOCK_SIZE / GROUP) * GROUPS * 64; }

      // Memory starts on the first tiles while the barriers are made, or the launch before ends.
      __device__ void prefetch(const Piece& piece) const {
        #pragma unroll
        for (int i = 0; i < PREFETCHED; i++) {
          const unsigned tile = tileOf(piece.row, piece.firstK + i / CONSUMERS * TILE_K, i % CONSUMERS);
          prefetchBytes(weightsOf(tile), WEIGHT_BYTES);
          if (i < CONSUMERS) prefetchBytes(scales + entriesOf(tile), SCALE_BYTES);
        }
      }

      __device__ void load(int row, int k, bool streams, unsigned stage, unsigned barrier) const {
        #pragma unroll
        for (int consumer = 0; consumer < CONSUMERS; consumer++) {
          const unsigned tile = tileOf(row, k, consumer);
          const unsigned target = stage + consumer * WEIGHT_BYTES, tables = stage + CONSUMERS * WEIGHT_BYTES + consumer * TABLE_BYTES;
          if (streams) loadBytes(weightsOf(tile), WEIGHT_BYTES, target, barrier, evictFirst());
          else loadBytes(weightsOf(tile), WEIGHT_BYTES, target, barrier);
          loadBytes(scales + entriesOf(tile), SCALE_BYTES, tables, barrier);
          ${zeroPoints && "loadBytes(zeroPoints + entriesOf(tile) * BITS / 8, TABLE_BYTES - SCALE_BYTES, tables + SCALE_BYTES, barrier);"}
        }
      }
    };`;
}

export function packedFeed(parameters: Parameters): WeightFeed {
  const { rows, steps } = packedSizes(parameters);
  return {
    parameters: [
      [buffer("const unsigned char*", "a"), ...tableParameters(parameters)],
      [scalar("int", "rowsOfTiles", `${rows} / 64`), scalar("int", "tilesK", steps)],
    ],
    members: `a, scales, ${parameters.zeroPoints ? "zeroPoints, " : ""}rowsOfTiles, tilesK`,
    definitions: code`
      ${loadBytes}

      ${packedEntries(parameters)}

      constexpr int SCALE_BYTES = 64 * GROUPS * sizeof(Input), PREFETCHED = CONSUMERS > 2 ? CONSUMERS : 4;

      ${source(parameters)}

      ${weights}`,
  };
}
