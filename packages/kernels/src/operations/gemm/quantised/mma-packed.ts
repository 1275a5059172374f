/**
 * How the `mma.sync` kernel reads packed weights: from memory straight into the registers of the
 * thread that unpacks them. The warps that have the same depth fetch its part of B together.
 */
import { code } from "../../../source-text.js";
import { scalar } from "../../../toolkit/cuda/entry-point.js";
import { evictFirst } from "../../../toolkit/cuda/tma.js";
import { packedSizes } from "../../pack/layout.js";
import type { Parameters, Reading } from "./mma-plan.js";
import { takeTerm } from "./splitting.js";
import { packedEntries } from "./tables.js";

/** A tile this narrow is as a rule the only one that reads its weights, so they need not stay in L2. */
const mostStreamed = 16;

function held(streams: boolean): string {
  return code`
    // What a thread has of 16 rows for one step. The members of a quad share out the groups' entries.
    struct Held {
      Word words[2 * BITS];
      PairEntries entries[(GROUPS + 3) / 4];
    };

    __device__ void loadWords(Word* words, const void* from) {
      asm volatile("ld.global${streams ? ".L1::no_allocate.L2::cache_hint" : ".cg"}.v4.b32 {%0, %1, %2, %3}, [%4]${streams && ", %5"};"
                   : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3]) : "l"(from)${streams && ', "l"(evictFirst())'});
    }`;
}

const team = code`
  constexpr int TEAM = 32 * WARPS_M, CHUNKS_B = 8 * sizeof(Input), TERM_PITCH = 2 * WARP_DEPTH + 16;
  constexpr int TEAM_BYTES = TILE_N * (STAGES * PITCH_B + (TERMS > 1 ? TERMS * TERM_PITCH : 0));

  // Calls visit(column, chunk) for one thread's pieces of 16 bytes in a step of B.
  template <class Visit>
  __device__ void forOwnChunks(unsigned own, int columns, Visit visit) {
    #pragma unroll
    for (unsigned i = 0; i < TILE_N * CHUNKS_B; i += TEAM) {
      const int column = i / CHUNKS_B + own / CHUNKS_B;
      if (column < columns) visit(column, own % CHUNKS_B);
    }
  }

  // A team is one warp, or the whole block.
  static_assert(WARPS_M == 1 || WARPS_K == 1);
  __device__ void awaitTeam() {
    if constexpr (WARPS_M == 1) __syncwarp();
    else asm volatile("bar.sync 1, %0;" :: "n"(TEAM) : "memory");
  }`;

/** Columns past n are left as they are, and rows past the last tile repeat it: neither is stored. */
function fetching({ zeroPoints }: Parameters): string {
  return code`
    constexpr int TILE_BYTES = 1024 * BITS;
    const int own = warpM * 32 + lane, steps = (k + WARP_DEPTH - 1) / WARP_DEPTH;
    unsigned char* ring = shared + warpK * TEAM_BYTES;
    const unsigned char* strips[ROW_BLOCKS];
    unsigned pairs[ROW_BLOCKS];
    #pragma unroll
    for (int i = 0; i < ROW_BLOCKS; i++) {
      const unsigned strip = min(top + firstRow + 16 * i, m - 1) / 16u;
      strips[i] = a + (long long)(strip / 4 * tilesK) * TILE_BYTES + (strip % 4 * (TILE_BYTES / 4) + 16 * lane);
      pairs[i] = strip / 4 * blocks * 32 + strip % 4 * 8 + quad;
      // Memory starts on the first step's lines while the launch before ends.
      if (warpK < steps && lane < 2 * BITS) asm volatile("prefetch.global.L2 [%0];" :: "l"(strips[i] + warpK * TILE_BYTES + 112 * lane));
    }

    Held held[STAGES][ROW_BLOCKS];
    auto fetch = [&](int step, int stage) {
      if (step < steps) {
        forOwnChunks(own, columns, [&](int column, int chunk) {
          const int depth = step * WARP_DEPTH + chunk * (WARP_DEPTH / CHUNKS_B);
          copyAsync<16>(ring + (stage * TILE_N + column) * PITCH_B + 16 * chunk, b + (left + column) * ldb + depth, depth < k);
        });
        #pragma unroll
        for (int row = 0; row < ROW_BLOCKS; row++) {
          Held& next = held[stage][row];
          #pragma unroll
          for (int i = 0; i < (GROUPS + 3) / 4; i++) {
            const unsigned block = (step * WARP_DEPTH + (4 * i + member) % GROUPS * GROUP) / (unsigned)BLOCK_SIZE;
            next.entries[i] = PairEntries::load(scales, ${zeroPoints ? "zeroPoints" : "nullptr"}, pairs[row] + 32 * block);
          }
          #pragma unroll
          for (int i = 0; i < 2 * BITS; i += 4) loadWords(next.words + i, strips[row] + (long long)step * TILE_BYTES + 128 * i);
        }
      }
      commitCopies();
    };`;
}

/** Declares `inputs`, where the stage's columns of B lie in 16 bits, term after term. */
function inputs({ type }: Parameters): string {
  const stage = "ring + stage * TILE_N * PITCH_B";
  if (type !== "f32") return `const unsigned char* inputs = ${stage};`;
  return code`
    unsigned char* inputs = ring + STAGES * TILE_N * PITCH_B;
    forOwnChunks(own, columns, [&](int column, int chunk) {
      float4 rest = ((const float4*)(${stage} + column * PITCH_B))[chunk];
      #pragma unroll
      for (int term = 0; term < TERMS; term++) {
        ((uint2*)(inputs + (term * TILE_N + column) * TERM_PITCH))[chunk] = {takeTerm(rest.x, rest.y), takeTerm(rest.z, rest.w)};
      }
    });`;
}

const multiplying = code`
  Word inputWords[TERMS][COLUMN_BLOCKS][4];
  #pragma unroll
  for (int group = 0; group < GROUPS; group++) {
    Sum parts[BLOCKS][4] = {};
    Entry entries[2 * ROW_BLOCKS];
    #pragma unroll
    for (int row = 0; row < ROW_BLOCKS; row++) {
      const PairEntries loaded = held[stage][row].entries[group / 4];
      (GROUPS > 1 ? loaded.ofMember(group % 4) : loaded).decode(entries + 2 * row);
    }
    #pragma unroll
    for (int slice = group * GROUP / 16; slice < (group + 1) * GROUP / 16; slice++) {
      #pragma unroll
      for (int i = 0; slice % 2 == 0 && i < TERMS * COLUMN_BLOCKS; i++) {
        const int column = i / COLUMN_BLOCKS * TILE_N + (i % COLUMN_BLOCKS * 8 + lane % 8) % TILE_N;
        loadMatrices<false>(inputWords[i / COLUMN_BLOCKS][i % COLUMN_BLOCKS], inputs + column * TERM_PITCH + 32 * slice + lane / 8 * 16);
      }
      #pragma unroll
      for (int row = 0; row < ROW_BLOCKS; row++) {
        Word fragment[4];
        #pragma unroll
        for (int i = 0; i < 4; i++) {
          fragment[i] = unpackPair(held[stage][row].words[(4 * slice + i) / PAIRS], i % PAIRS, offsetFor(entries[2 * row + i % 2].zero));
        }
        #pragma unroll
        for (int i = 0; i < TERMS * COLUMN_BLOCKS; i++) {
          const int column = i % COLUMN_BLOCKS;
          multiplyBlock(parts[row * COLUMN_BLOCKS + column], fragment, inputWords[i / COLUMN_BLOCKS][column] + slice % 2 * 2);
        }
      }
    }
    addScaled(sums, parts, entries);
  }`;

export function packedReading(parameters: Parameters): Reading {
  const { steps, blocks } = packedSizes(parameters);
  return {
    parameters: [scalar("int", "tilesK", steps), scalar("int", "blocks", blocks)],
    definitions: code`
      ${team}

      ${evictFirst}

      ${packedEntries(parameters)}

      ${held(parameters.tileN <= mostStreamed)}

      ${parameters.type === "f32" && takeTerm}`,
    summing: code`
      ${fetching(parameters)}

      admitNextLaunch();
      awaitPreviousLaunch();
      #pragma unroll
      for (int stage = 0; stage < STAGES; stage++) fetch(warpK + stage * WARPS_K, stage);
      #pragma unroll 1
      for (int step = warpK; step < steps;) {
        #pragma unroll
        for (int stage = 0; stage < STAGES; stage++, step += WARPS_K) {
          if (step >= steps) break;
          awaitCopies<STAGES - 1>();
          ${inputs(parameters)}
          awaitTeam();
          ${multiplying}
          awaitTeam();
          fetch(step + STAGES * WARPS_K, stage);
        }
      }`,
  };
}
