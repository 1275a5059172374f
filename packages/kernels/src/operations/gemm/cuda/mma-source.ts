import { elementBytes } from "@kernelpick/problem-key";
import { code } from "../../../source-text.js";
import { loadMatrices, type MmaType, multiplyBlock } from "../../../toolkit/cuda/mma.js";

export const mmaLayout = code`
  // A warp's sums are blocks of 16 x 8, of which each thread holds two rows by two columns.
  struct Layout {
    static constexpr int BLOCKS_M = WARP_M / 16, BLOCKS_N = WARP_N / 8;
    static constexpr int COUNT = 4 * BLOCKS_M * BLOCKS_N;

    __device__ static constexpr int row(int i) { return i / 4 % BLOCKS_M * 16 + i / 2 % 2 * 8; }
    __device__ static constexpr int column(int i) { return i / 4 / BLOCKS_M * 8 + i % 2; }
    __device__ static int warpRow() { return threadIdx.x / 32 % (TILE_M / WARP_M) * WARP_M; }
    __device__ static int warpColumn() { return threadIdx.x / 32 / (TILE_M / WARP_M) * WARP_N; }
    __device__ static int firstRow() { return warpRow() + threadIdx.x % 32 / 4; }
    __device__ static int firstColumn() { return warpColumn() + threadIdx.x % 4 * 2; }
  };`;

/** The elements that pad each line in shared memory, so that a fragment's lines miss each other's banks. */
export function linePadding(type: MmaType, alongK: boolean): number {
  if (elementBytes(type) === 1) return 16;
  return type === "f64" || (type === "tf32" && alongK) ? 4 : 8;
}

function sharedTile(type: MmaType): string {
  return code`
    // A tile keeps the order it has in memory. Padding puts a fragment's lines in different banks.
    template <class Reader>
    struct alignas(16) SharedTile {
      static constexpr bool ALONG_K = Reader::ALONG_K;
      Input values[ALONG_K ? Reader::OUTER : TILE_K]
                  [ALONG_K ? TILE_K + ${linePadding(type, true)} : Reader::OUTER + ${linePadding(type, false)}];
      __device__ Input& at(int outer, int k) { return ALONG_K ? values[outer][k] : values[k][outer]; }
    };

    struct Stage {
      SharedTile<ReaderA> a;
      SharedTile<ReaderB> b;
    };`;
}

const quarters = code`
  // A fragment of 16 x SLICE_K has four quarters. A wants those along m first, B those along k.
  template <bool IS_A> __device__ int quarterOuter(int quarter) { return (IS_A ? quarter % 2 : quarter / 2) * 8; }
  template <bool IS_A> __device__ int quarterK(int quarter) { return (IS_A ? quarter / 2 : quarter % 2) * SLICE_K / 2; }`;

const shortFragments = code`
  ${loadMatrices}

  // Each lane points at one line of one quarter.
  template <bool IS_A, class Tile>
  __device__ void loadFragment(Word* words, Tile& tile, int outer, int k) {
    const int quarter = threadIdx.x % 32 / 8, line = threadIdx.x % 8;
    outer += quarterOuter<IS_A>(quarter) + (Tile::ALONG_K ? line : 0);
    k += quarterK<IS_A>(quarter) + (Tile::ALONG_K ? 0 : line);
    loadMatrices<!Tile::ALONG_K>(words, &tile.at(outer, k));
  }`;

function wideFragments(type: MmaType): string {
  return code`
    __device__ Word toWord(Input value) { return ${type === "tf32" ? "roundForTf32(value)" : "value"}; }

    template <bool IS_A, class Tile>
    __device__ void loadFragment(Word* words, Tile& tile, int outer, int k) {
      outer += threadIdx.x % 32 / 4;
      k += threadIdx.x % 4;
      #pragma unroll
      for (int i = 0; i < 4; i++) words[i] = toWord(tile.at(outer + quarterOuter<IS_A>(i), k + quarterK<IS_A>(i)));
    }`;
}

export function mmaFragments(type: MmaType, typeA: MmaType = type): string {
  return code`
    ${sharedTile(type)}

    ${multiplyBlock(type, typeA)}

    ${quarters}

    ${elementBytes(type) <= 2 ? shortFragments : wideFragments(type)}

    // What a warp multiplies in one slice of k.
    struct Fragments {
      Word a[WARP_M / 4], b[WARP_N / 4];

      __device__ void load(Stage& stage, int slice) {
        #pragma unroll
        for (int i = 0; i < WARP_M; i += 16) {
          loadFragment<true>(a + i / 4, stage.a, Layout::warpRow() + i, slice * SLICE_K);
        }
        #pragma unroll
        for (int j = 0; j < WARP_N; j += 16) {
          loadFragment<false>(b + j / 4, stage.b, Layout::warpColumn() + j, slice * SLICE_K);
        }
      }

      __device__ void multiply(Sum* sums) const {
        #pragma unroll
        for (int block = 0; block < Layout::COUNT / 4; block++) {
          multiplyBlock(sums + 4 * block, a + block % Layout::BLOCKS_M * 4, b + block / Layout::BLOCKS_M * 2);
        }
      }
    };`;
}
