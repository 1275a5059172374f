/** What a warpgroup does with a piece: unpack its rows of A into registers, and multiply by B. */
import { code } from "../../../source-text.js";
import { releaseStage } from "../cuda/wgmma-consumer.js";
import type { Signature } from "./signature.js";

const entries = code`
  // The members of a quad load the entries of four groups, well ahead, and pass them round.
  struct Entries {
    const Tables& tables;
    int row, depth, index = 0;
    Tables::Loaded next[2];
    Entry held[2];

    __device__ Entries(const Tables& tables, int row, int firstK)
        : tables(tables), row(row), depth(firstK + threadIdx.x % 4 * GROUP) { loadAhead(); }

    __device__ void loadAhead() {
      next[0] = tables.load(row, depth), next[1] = tables.load(row + 8, depth);
      depth += 4 * GROUP;
    }

    // Gives the next group's entries, for the thread's two rows.
    __device__ void advance(Entry* entries) {
      if (index % 4 == 0) held[0] = next[0].entry(), held[1] = next[1].entry();
      entries[0] = held[0].ofMember(index), entries[1] = held[1].ofMember(index);
      index++;
    }
  };`;

function fragments({ typeA }: Signature): string {
  const [selector, word] =
    typeA === "q4"
      ? ["threadIdx.x % 4 * 0x0101", "words[i]"]
      : ["threadIdx.x % 2 * 0x0202 + 0x0100", "threadIdx.x & 2 ? words[2 * i + 1] : words[2 * i]"];
  return code`
    // A pair holds two neighbours: the first number of a byte, and the last.
    constexpr unsigned MASK = (FIRST_MASK & 0xffff) | LAST_MASK << 16, GAIN = (FIRST_GAIN & 0xffff) | LAST_GAIN << 16;

    // Reads and masks the fragments of two slices. A fragment wants two of every eight numbers in
    // each member of a quad, so all four read the same words, and each picks its own bytes.
    __device__ void readSlices(unsigned* fragments, unsigned line, int slice, unsigned selector) {
      #pragma unroll
      for (int row = 0; row < 2; row++) {
        unsigned words[BITS];
        #pragma unroll
        for (int i = 0; i < BITS; i += 4) {
          asm volatile("ld.shared.v4.b32 {%0, %1, %2, %3}, [%4];"
                       : "=r"(words[i]), "=r"(words[i + 1]), "=r"(words[i + 2]), "=r"(words[i + 3])
                       : "r"((line ^ (2 * BITS * slice + 4 * i)) + 8 * row * ROW_BYTES));
        }
        #pragma unroll
        for (int i = 0; i < 4; i++) {
          asm volatile("prmt.b32 %0, %1, 0, %2; and.b32 %0, %0, %3;"
                       : "=r"(fragments[2 * i + row]) : "r"(${word}), "r"(selector), "n"(MASK));
        }
      }
    }

    __device__ unsigned ownBytes() {
      unsigned selector = ${selector};
      asm volatile("" : "+r"(selector));  // Keeps it from being computed anew in each step.
      return selector;
    }`;
}

const rescaling = code`
  // The sums count in units of the current group's scale, so that the weights stay whole numbers.
  // A unit is at least 2^-24. What a smaller scale leaves over, a power of two or a zero, is the
  // rest, which goes into the weights.
  struct Unit {
    float size = 1, rest;

    // Gives the factor from the last unit to the new one.
    __device__ float changeTo(float scale) {
      constexpr unsigned LEAST = 0x33800000;
      const unsigned bits = __float_as_uint(scale), power = min(bits & 0x7f800000, LEAST);
      const float last = size;
      size = __uint_as_float(bits - power + LEAST), rest = __uint_as_float(power) * 0x1p24f;
      float inverse;
      asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(size));
      return last * inverse;
    }
  };`;

/** Defines `multiplyPiece`. */
export function consumerProduct(signature: Signature): string {
  return code`
    ${entries}

    ${fragments(signature)}

    ${rescaling}

    __device__ void multiplyPiece(Sum* sums, const Piece& piece, const Tables& tables, int firstRow, Ring& ring) {
      constexpr int SLICES = GROUP / 16;
      const int row = firstRow + Layout::firstRow();
      const unsigned line = row * ROW_BYTES + row * ROW_BYTES / 128 % (ROW_BYTES / 16) * 16, selector = ownBytes();
      ring.start = __shfl_sync(~0u, ring.start, 0);
      Entries entries(tables, piece.row + row, piece.firstK);
      Unit units[2];
      #pragma unroll
      for (int i = 0; i < Layout::COUNT; i++) sums[i] = 0;
      #pragma unroll 1
      for (int steps = piece.steps(); steps > 0; steps--, ring.advance()) {
        // After a shuffle the compiler builds the descriptors in uniform registers.
        const int stage = ring.stage = __shfl_sync(~0u, ring.stage, 0);
        #pragma unroll
        for (int first = 0; first < TILE_K / 16; first += SLICES) {
          Entry group[2];
          entries.advance(group);
          const float ratios[2] = {units[0].changeTo(group[0].scale), units[1].changeTo(group[1].scale)};
          if (first == 0) awaitPhase(ring.filled(stage), ring.parity);
          unsigned fragments[4 * SLICES];
          #pragma unroll
          for (int i = 0; i < SLICES; i += 2) readSlices(fragments + 4 * i, ring.a() + line, first + i, selector);
          #pragma unroll
          for (int i = 0; i < Layout::COUNT; i++) pinSum(sums[i] *= ratios[i / 2 % 2]);
          #pragma unroll
          for (int i = 0; i < 2; i++) {
            const unsigned rests = narrowPair(units[i].rest, units[i].rest);
            const unsigned gain = multiplyAddPairs(GAIN, rests, 0), offset = multiplyAddPairs(offsetFor(group[i].zero), rests, 0);
            #pragma unroll
            for (int j = i; j < 4 * SLICES; j += 2) {
              fragments[j] = multiplyAddPairs(fragments[j], gain, offset);
              asm volatile("" : "+r"(fragments[j]));  // Keeps the unpacking ahead of the fence.
            }
          }

          beginProducts();
          #pragma unroll
          for (int i = first; i < first + SLICES; i++) {
            const auto b = describeTile(ring.b(), 16, 1024) + (i / 4 * (TileB::BYTES / 2) + i % 4 * 32) / 16;
            #pragma unroll
            for (int term = 0; term < TERMS; term++) startProduct(sums, fragments + 4 * (i - first), b + term * TILE_N * 128 / 16);
          }
          commitProducts();
          if (entries.index % 4 == 1) entries.loadAhead();
          awaitProducts<0>();
          if (first + SLICES == TILE_K / 16) {
            ${releaseStage(false)}
          }
          #pragma unroll
          for (int i = 0; i < Layout::COUNT; i++) pinSum(sums[i]);
        }
      }
      #pragma unroll
      for (int i = 0; i < Layout::COUNT; i++) sums[i] *= WEIGHT_UNIT * units[i / 2 % 2].size;
    }`;
}
