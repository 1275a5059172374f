/** The warpgroup kernel as it computes Cᵀ = op(B)ᵀ · op(A)ᵀ, from factors that both run along k. */
import type { GemmProblem } from "@kernelpick/problem-key";
import { code } from "../../../source-text.js";
import { storeMatrices } from "../../../toolkit/cuda/mma.js";
import type { Product } from "./product.js";
import type { TiledKernel } from "./tiled-kernel.js";
import { type Multiplier, wgmmaKernel } from "./wgmma.js";
import { mappedOperands } from "./wgmma-operands.js";
import type { WgmmaParameters, WgmmaTiling } from "./wgmma-plan.js";
import type { Feed } from "./wgmma-producer.js";

/** The consumers share a tile by its columns, in strips of 64. */
export function rolesAlongN(
  tileN: number,
): Pick<WgmmaTiling, "consumers" | "alternate" | "resident"> {
  return { consumers: tileN === 256 ? 2 : tileN / 64, alternate: false, resident: 1 };
}

export function transposedTiling<Tiling extends WgmmaTiling>(tiling: Tiling): Tiling {
  const { tileM, tileN, clusterM, clusterN } = tiling;
  return { ...tiling, tileM: tileN, tileN: tileM, clusterM: clusterN, clusterN: clusterM };
}

/** The problem as an estimate should see it. */
export function transposedProblem(problem: GemmProblem): GemmProblem {
  const { m, n, lda, ldb } = problem;
  return { ...problem, m: n, n: m, lda: ldb, ldb: lda };
}

const layoutInC = code`
  // Where a consumer's sums lie in C, since Layout places them in its transpose.
  struct InC {
    static constexpr int COUNT = Layout::COUNT, RUN = 2;
    __device__ static constexpr int row(int i) { return Layout::column(i); }
    __device__ static constexpr int column(int i) { return Layout::row(i); }
  };`;

const warpOutbox = code`
  // A warp's sums are 16 whole columns of the tile, so it hands them to the copy engine by itself.
  struct Outbox {
    static constexpr int BOX_BYTES = 16 * 128, WARP_BYTES = OUTBOX_BYTES / 4;
    unsigned start, offset = 0;

    __device__ void send(const TensorMap& map, const Sum* sums, int batch, int row, int column) {
      const int warp = threadIdx.x % 128 / 32, lane = threadIdx.x % 32;
      #pragma unroll
      for (int strip = 0; strip < STRIPS; strip++) {
        #pragma unroll
        for (int next = 0; next < TILE_N; next += 64, offset = (offset + BOX_BYTES) % WARP_BYTES) {
          // The last box ends with the tile, and may write some rows again.
          const int first = next + 64 > TILE_N ? TILE_N - 64 : next;
          const Sum* block = sums + strip * Layout::PER_STRIP + first / 2;
          const unsigned box = start + warp * WARP_BYTES + offset;
          unsigned pairs[16];
          #pragma unroll
          for (int i = 0; i < 16; i++) pairs[i] = narrowPair(block[2 * i], block[2 * i + 1]);
          if (lane == 0) awaitStoresRead<WARP_BYTES / BOX_BYTES - 1>();
          __syncwarp();
          #pragma unroll
          for (int j = 0; j < 4; j++) storeMatrices(box + lane % 16 * 128 + ((2 * j + lane / 16) ^ lane % 8) * 16, pairs + 4 * j);
          publishShared();
          __syncwarp();
          if (lane == 0) {
            storeBox(map, {row + first, column + 64 * strip + 16 * warp, batch}, box);
            commitStores();
          }
        }
      }
    }
  };`;

/** In these statements, `row` and `column` are those of the transpose. */
function epilogueOf({ bulkStore }: WgmmaParameters, { result }: Product): Multiplier["epilogue"] {
  if (!bulkStore) {
    const store =
      "result.write<InC>(sums, piece.batch, column + Layout::firstColumn(), row + Layout::firstRow());";
    return { definitions: layoutInC, store };
  }
  return {
    definitions: [layoutInC, storeMatrices, warpOutbox].join("\n\n"),
    store: code`
      ${result.scaling}
      result.finish<InC>(sums, column + Layout::firstColumn());
      outbox.send(mapC, sums, piece.batch, column, row);`,
  };
}

/** The tiling and the product are those of C. The feed must have the factors exchanged. */
export function transposedKernel(
  tiling: WgmmaParameters,
  ofC: Product,
  feed: Feed,
  multiplier: Multiplier = {},
): TiledKernel {
  const product = {
    ...ofC,
    title: `Transposed ${ofC.title}`,
    extents: { ...ofC.extents, rows: "n", columns: "m" },
  };
  const epilogue = epilogueOf(tiling, product);
  return {
    ...wgmmaKernel(transposedTiling(tiling), product, feed, { ...multiplier, epilogue }),
    operands: mappedOperands(tiling, true),
  };
}
