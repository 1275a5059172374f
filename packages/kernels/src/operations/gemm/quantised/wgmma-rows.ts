/** How Hopper's kernel reads weights in MatMulNBits' layout, whose tables consumers fetch themselves. */
import { code } from "../../../source-text.js";
import { scalar } from "../../../toolkit/cuda/entry-point.js";
import { loadBox, tensorMapParameter } from "../../../toolkit/cuda/tma.js";
import { rowTables, tableParameters } from "./tables.js";
import { type Parameters, planOf, type WeightFeed } from "./wgmma-plan.js";

const source = code`
  struct Source {
    const TensorMap& a;
    Tables tables;

    __device__ void prefetch(const Piece&) const { prefetchMap(a); }

    __device__ void load(int row, int k, bool streams, unsigned stage, unsigned barrier) const {
      #pragma unroll
      for (int part = 0; part < CONSUMERS_K; part++) {
        const int2 at{k / (8 / BITS) + part * ROW_BYTES, row};
        if (streams) loadBox(a, at, stage + part * TILE_M * ROW_BYTES, barrier, evictFirst());
        else loadBox(a, at, stage + part * TILE_M * ROW_BYTES, barrier);
      }
    }
  };`;

function weights({ typeA }: Parameters): string {
  const [selector, word] =
    typeA === "q4"
      ? ["member * 0x0101", "words[i]"]
      : ["member % 2 * 0x0202 + 0x0100", "threadIdx.x & 2 ? words[2 * i + 1] : words[2 * i]"];
  return code`
    struct Weights {
      const Tables& tables;
      int row, depth, index = 0;
      unsigned ownLine, line, selector;
      // The members of a quad load the entries of four groups, well ahead, and pass them round.
      Tables::Loaded next[2];
      Entry held[2];

      __device__ Weights(const Source& source, const Piece& piece, int consumer) : tables(source.tables) {
        const int member = threadIdx.x % 4, first = 64 * consumer + threadIdx.x % TEAM / 4 * 2;
        row = piece.row + first % TILE_M;
        depth = piece.firstK + consumer / CONSUMERS_M * 128 + member / GROUPS * TILE_K + member % GROUPS * GROUP;
        ownLine = first * ROW_BYTES + first * ROW_BYTES / 128 % (ROW_BYTES / 16) * 16;
        selector = ${selector};
        asm volatile("" : "+r"(selector));  // Keeps it from being computed anew in each step.
        loadAhead();
      }

      __device__ void loadAhead() {
        next[0] = tables.load(row, depth), next[1] = tables.load(row + 1, depth);
        depth += 4 * GROUP * CONSUMERS_K;
      }

      __device__ void arrive(unsigned stage) { line = stage + ownLine; }

      __device__ void enter(Entry* entries, int group) {
        const int member = GROUPS == 4 ? group : index++ % 4;
        if (member == 0) held[0] = next[0].entry(), held[1] = next[1].entry(), loadAhead();
        entries[0] = held[0].ofMember(member), entries[1] = held[1].ofMember(member);
      }

      // A pair is the first number of a byte, and the last.
      __device__ static constexpr unsigned gainOf(int) { return (FIRST_GAIN & 0xffff) | LAST_GAIN << 16; }

      // A fragment wants two of every eight numbers in each member of a quad, so all four read the
      // same words, and each picks its own bytes.
      __device__ void mask(unsigned* fragments, int first) const {
        constexpr unsigned MASK = (FIRST_MASK & 0xffff) | LAST_MASK << 16;
        #pragma unroll
        for (int lower = 0; lower < 2; lower++) {
          unsigned words[BITS * BATCH / 2];
          #pragma unroll
          for (int i = 0; i < BITS * BATCH / 2; i += 4) {
            readWords(words + i, (line ^ (2 * BITS * first + 4 * i) ^ lower * ROW_BYTES / 128 * 16) + lower * ROW_BYTES);
          }
          #pragma unroll
          for (int i = 0; i < 2 * BATCH; i++) {
            unsigned pair;
            asm("prmt.b32 %0, %1, 0, %2;" : "=r"(pair) : "r"(${word}), "r"(selector));
            fragments[2 * i + lower] = pair & MASK;
          }
        }
      }
    };`;
}

export function rowFeed(parameters: Parameters): WeightFeed {
  const { tileM, weightBytes } = planOf(parameters);
  const [rowBytes, blocks] = [weightBytes / 64, `ceil(k / ${parameters.blockSize})`];
  const bytes = `${blocks} * ${(parameters.blockSize * rowBytes) / 128}`;
  const map = tensorMapParameter("a", {
    tensorMap: "a",
    elementBytes: 1,
    extents: [bytes, "m"],
    strideBytes: [bytes],
    box: [rowBytes, tileM],
    swizzleBytes: rowBytes as 64 | 128,
  });
  return {
    parameters: [[map, ...tableParameters(parameters), scalar("int", "blocks", blocks)]],
    members: `a, {scales, ${parameters.zeroPoints ? "zeroPoints, " : ""}m, blocks}`,
    definitions: code`
      ${loadBox(2)}

      ${loadBox(2, true)}

      ${rowTables(parameters, "global")}

      constexpr int ROW_BYTES = WEIGHT_BYTES / 64;

      ${source}

      ${weights(parameters)}`,
  };
}
