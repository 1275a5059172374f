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

    // Gives the next group's scales and unpackers, for the thread's two rows.
    __device__ void advance(float* scales, Unpacker* unpackers) {
      if (index % 4 == 0) held[0] = next[0].entry(), held[1] = next[1].entry();
      #pragma unroll
      for (int i = 0; i < 2; i++) {
        const Entry entry = held[i].ofMember(index);
        scales[i] = entry.scale, unpackers[i] = Unpacker(entry.zero);
      }
      index++;
    }
  };`;

function fragments({ typeA }: Signature): string {
  const word = typeA === "q4" ? "words[i]" : "threadIdx.x & 2 ? words[2 * i + 1] : words[2 * i]";
  return code`
    // Unpacks the fragments of two slices. A fragment wants two of every eight numbers in each member
    // of a quad, so all four read the same words, and each picks its own bytes.
    __device__ void unpackSlices(unsigned* fragments, unsigned line, int slice, const Unpacker* unpackers) {
      const unsigned selector = Unpacker::select(threadIdx.x % (16 / BITS));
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
        for (int i = 0; i < 4; i++) fragments[2 * i + row] = unpackers[row].pair(${word}, selector);
      }
    }`;
}

const rescaling = code`
  // The sums count in units of the current group's scale, so that the weights stay whole numbers.
  // Gives the factor from the last unit to this one. A unit is at least 2^-24, and the power of two
  // that a smaller scale leaves over, or the zero, goes into the weights.
  __device__ float changeUnit(float& unit, float scale, Unpacker& unpacker) {
    constexpr unsigned LEAST = 0x33800000;
    const unsigned bits = __float_as_uint(scale), power = min(bits & 0x7f800000, LEAST);
    const float rest = __uint_as_float(power) * 0x1p24f, last = unit;
    unpacker.multiplyBy(narrowPair(rest, rest));
    unit = __uint_as_float(bits - power + LEAST);
    float inverse;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"(unit));
    return last * inverse;
  }`;

/** Defines `multiplyPiece`. */
export function consumerProduct(signature: Signature): string {
  return code`
    ${entries}

    ${fragments(signature)}

    ${rescaling}

    __device__ void multiplyPiece(Sum* sums, const Piece& piece, const Tables& tables, int firstRow, Ring& ring) {
      constexpr int SLICES = GROUP / 16;
      const int row = firstRow + Layout::firstRow();
      const unsigned line = row * ROW_BYTES + row * ROW_BYTES / 128 % (ROW_BYTES / 16) * 16;
      ring.start = __shfl_sync(~0u, ring.start, 0);
      Entries entries(tables, piece.row + row, piece.firstK);
      float units[2] = {1, 1};
      #pragma unroll
      for (int i = 0; i < Layout::COUNT; i++) sums[i] = 0;
      #pragma unroll 1
      for (int steps = piece.steps(); steps > 0; steps--, ring.advance()) {
        // After a shuffle the compiler builds the descriptors in uniform registers.
        const int stage = ring.stage = __shfl_sync(~0u, ring.stage, 0);
        #pragma unroll
        for (int first = 0; first < TILE_K / 16; first += SLICES) {
          float scales[2], ratios[2];
          Unpacker unpackers[2];
          entries.advance(scales, unpackers);
          #pragma unroll
          for (int i = 0; i < 2; i++) ratios[i] = changeUnit(units[i], scales[i], unpackers[i]);
          #pragma unroll
          for (int i = 0; i < Layout::COUNT; i++) pinSum(sums[i] *= ratios[i / 2 % 2]);

          if (first == 0) awaitPhase(ring.filled(stage), ring.parity);
          unsigned fragments[4 * SLICES];
          #pragma unroll
          for (int i = 0; i < SLICES; i += 2) unpackSlices(fragments + 4 * i, ring.a() + line, first + i, unpackers);
          #pragma unroll
          for (int i = 0; i < 4 * SLICES; i++) asm volatile("" : "+r"(fragments[i]));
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
      for (int i = 0; i < Layout::COUNT; i++) sums[i] *= WEIGHT_UNIT * units[i / 2 % 2];
    }`;
}
