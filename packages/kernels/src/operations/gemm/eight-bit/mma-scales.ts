/** Blocks' scales in the `mma.sync` kernel: they travel through each stage beside its tiles. */
import { code } from "../../../source-text.js";
import type { Product } from "../cuda/product.js";
import { blockSide } from "./scales.js";

export function scaledReaders({
  definitions,
  type,
  start,
}: Product["readers"]): Product["readers"] {
  return {
    definitions: code`
      ${definitions}

      // Also reads the scale of each line of a tile.
      template <class Reader, bool IS_A>
      struct ScaledReader : Reader {
        static constexpr int BLOCK = ${blockSide};
        const float* scales;
        Index batch, first, extent, depth, nextK;

        // Calls copy(line, source, present) for each scale of the tile that starts at k.
        template <class Copy>
        __device__ void readScales(Index k, bool wanted, Copy copy) const {
          const long long blocks = (depth + BLOCK - 1) / BLOCK, block = k / BLOCK;
          for (int line = threadIdx.x; line < Reader::OUTER; line += THREADS) {
            const long long at = IS_A ? ((long long)batch * ((extent + BLOCK - 1) / BLOCK) + (first + line) / BLOCK) * blocks + block
                                      : (batch * blocks + block) * extent + first + line;
            copy(line, scales + at, wanted && first + line < extent);
          }
        }
      };`,
    type: (reading) => `ScaledReader<${type(reading)}, ${reading.input.outer === "m"}>`,
    start: (input) =>
      `{${start(input)}}, scale${input.suffix}, piece.batch, piece.${input.outer === "m" ? "row" : "column"}, ${input.outer}, k, piece.firstK`,
  };
}

/** Extends the `dense` stage, pipeline and fragments. Expects readers from {@link scaledReaders}. */
export function scaledStaging(dense: string): string {
  return code`
    namespace unscaled {

    ${dense}

    }  // namespace unscaled

    struct Stage : unscaled::Stage {
      float scalesA[TILE_M], scalesB[TILE_N];
    };

    // The scales are copied first, so that they join their tiles' group of copies.
    struct Pipeline : unscaled::Pipeline {
      __device__ Pipeline(ReaderA a, ReaderB b) : unscaled::Pipeline{a, b} {}

      __device__ void fetchScales(Stage& stage, Index k, bool wanted) {
        auto into = [](float* scales) {
          return [scales](int line, const float* source, bool present) { unscaled::copyAsync<4>(scales + line, source, present); };
        };
        readerA.readScales(k, wanted, into(stage.scalesA));
        readerB.readScales(k, wanted, into(stage.scalesB));
      }

      __device__ void fetchLast(Stage& stage, const Piece& piece) {
        fetchScales(stage, piece.firstK + (piece.steps() - 1) * TILE_K, piece.depth > 0);
        unscaled::Pipeline::fetchLast(stage, piece);
      }

      __device__ void fetchNext(Stage& stage, bool wanted) {
        fetchScales(stage, readerA.nextK, wanted);
        readerA.nextK += TILE_K;
        unscaled::Pipeline::fetchNext(stage, wanted);
      }
    };

    // All of a warp's rows lie in one block, so each column has one scale.
    struct Fragments : unscaled::Fragments {
      float2 scales[Layout::BLOCKS_N];

      __device__ void load(Stage& stage, int slice) {
        unscaled::Fragments::load(stage, slice);
        const float ofRows = stage.scalesA[Layout::warpRow()];
        #pragma unroll
        for (int j = 0; j < Layout::BLOCKS_N; j++) {
          const float2 ofColumns = *(const float2*)(stage.scalesB + Layout::firstColumn() + 8 * j);
          scales[j] = {ofRows * ofColumns.x, ofRows * ofColumns.y};
        }
      }

      __device__ void multiply(Sum* sums) const {
        #pragma unroll
        for (int block = 0; block < Layout::COUNT / 4; block++) {
          const int i = block % Layout::BLOCKS_M, j = block / Layout::BLOCKS_M;
          unscaled::multiplyBlock(sums + 4 * block, a + 4 * i, b + 2 * j, scales[j]);
        }
      }
    };`;
}
