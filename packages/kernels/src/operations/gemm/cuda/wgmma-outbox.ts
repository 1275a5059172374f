/** How a warpgroup has the TMA write its finished sums to C. */
import { type GemmProblem, isGated } from "@kernelpick/problem-key";
import { code } from "../../../source-text.js";

/** `fill` puts up to 16 of the `columns` of sums at `block` into shared memory at `target`. */
function outboxOf(fill: string, rowOfC: string, bytesPerColumn: number): string {
  return code`
    // Hands finished sums to the copy engine through two buffers, so that the next tile's products
    // start while this one is still being written.
    struct Outbox {
      static constexpr int COLUMNS = OUTBOX_BYTES / 2 / 128, BOX_COLUMNS = TILE_N % 16 ? 8 : 16;
      unsigned start, offset = 0;

      __device__ static void fill(unsigned target, const Sum* block, int columns) {
        const int warp = threadIdx.x % 128 / 32, lane = threadIdx.x % 32;
        ${fill}
      }

      __device__ void send(const TensorMap& map, const Sum* sums, int batch, int row, int column) {
        #pragma unroll
        for (int strip = 0; strip < STRIPS; strip++) {
          #pragma unroll
          for (int first = 0; first < TILE_N; first += COLUMNS, offset ^= OUTBOX_BYTES / 2) {
            #pragma unroll
            for (int j = 0; j < COLUMNS && first + j < TILE_N; j += 16) {
              fill(start + offset + j * ${bytesPerColumn}, sums + strip * Layout::PER_STRIP + (first + j) / 2, TILE_N - first - j);
            }
            publishShared();
            // Past the barrier this buffer is full, and the other one is free again.
            if (threadIdx.x % 128 == 0) awaitStoresRead();
            anyInTeam(false);
            if (threadIdx.x % 128 == 0) {
              #pragma unroll
              for (int j = 0; j < COLUMNS && first + j < TILE_N; j += BOX_COLUMNS) {
                storeBox(map, {${rowOfC}, column + first + j, batch}, start + offset + j * ${bytesPerColumn});
              }
              commitStores();
            }
          }
        }
      }
    };`;
}

/** Expects `narrowPair` and `storeTransposed`. */
const plainOutbox: string = outboxOf(
  code`
    const unsigned line = (lane / 16 * 8 + lane % 8) * 128 + ((2 * warp + lane / 8 % 2) ^ lane % 8) * 16;
    unsigned pairs[4] = {};
    #pragma unroll
    for (int i = 0; i < 4 && 4 * i < columns; i++) pairs[i] = narrowPair(block[2 * i], block[2 * i + 1]);
    storeTransposed(target + line, pairs);`,
  "row + 64 * strip",
  128,
);

/** The outbox of a gated product, whose lines of C are half as long. */
const gatedOutbox: string = outboxOf(
  code`
    // A pair's rows lie four lanes apart. One of those lanes takes the pair of their upper rows, and
    // the other that of their lower rows.
    const bool lower = lane & 4;
    target += lane % 4 * 128 + (warp ^ lane % 4) * 16 + (lane / 8 + 4 * lower) * 2;
    #pragma unroll
    for (int i = 0; i < 4 && 4 * i < columns; i++) {
      const Sum* rows = block + i / 2 * 4 + i % 2;
      const Sum received = __shfl_xor_sync(~0u, lower ? rows[0] : rows[2], 4);
      const Output gated = Result::gated(lower ? received : rows[0], lower ? rows[2] : received);
      asm volatile("st.shared.b16 [%0], %1;" :: "r"(target + (i / 2 * 8 + i % 2) * 64), "h"(gated.bits) : "memory");
    }`,
  "row / 2 + 32 * strip",
  64,
);

/** Defines `Outbox`, whose `send` takes the map of `resultMap`. */
export function outboxFor({ activation }: Pick<GemmProblem, "activation">): string {
  return isGated(activation) ? gatedOutbox : plainOutbox;
}
