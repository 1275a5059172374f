import { code } from "../../../source-text.js";
import type { Input } from "./inputs.js";

/** How a block's threads spread over one input's tile. */
export interface Reading {
  readonly input: Input;
  /** The tile's extent along the input's outer axis. */
  readonly outer: number;
  /** Elements per load. */
  readonly vector: number;
  /** Threads side by side along the contiguous axis. */
  readonly lanes: number;
}

/** As many lanes as one line of the tile has loads, or the nearest number that divides the block. */
export function lanesFor(loadsPerLine: number, threads: number): number {
  return Math.min(2 ** Math.ceil(Math.log2(loadsPerLine)), threads & -threads);
}

export function readerType({ input, outer, vector, lanes }: Reading): string {
  return `TileReader<${outer}, ${vector}, ${lanes}, ${input.alongK}>`;
}

/** The arguments that start a reader at the current piece. */
export function readerStart({ name, leading, stride, outer }: Input): string {
  const first = outer === "m" ? "piece.row" : "piece.column";
  return `${name} + piece.batch * ${stride}, ${leading}, ${first}, ${outer}, piece.firstK`;
}

/** Expects THREADS and TILE_K. */
export const tileReader = code`
  // Walks along k through OUTER rows of A or columns of B, a tile at a time. Rows past the edge are
  // not present. The one tile that k may cut short is read first, so the main loop needs no check on k.
  template <int OUTER_, int VECTOR_, int LANES, bool ALONG_K_>
  struct TileReader {
    static constexpr int OUTER = OUTER_, VECTOR = VECTOR_;
    static constexpr bool ALONG_K = ALONG_K_;
    static constexpr int OUTER_STEP = ALONG_K ? THREADS / LANES : LANES * VECTOR;
    static constexpr int K_STEP = ALONG_K ? LANES * VECTOR : THREADS / LANES;
    static constexpr int OUTER_PASSES = (OUTER + OUTER_STEP - 1) / OUTER_STEP;
    static constexpr int K_PASSES = (TILE_K + K_STEP - 1) / K_STEP;
    static constexpr int LOADS = OUTER_PASSES * K_PASSES;

    const Input* next;
    Index leading;
    int rowsLeft;

    // Where in the tile this thread's i-th load starts.
    __device__ static int outer(int i) {
      return (ALONG_K ? threadIdx.x / LANES : threadIdx.x % LANES * VECTOR) + i / K_PASSES * OUTER_STEP;
    }
    __device__ static int inner(int i) {
      return (ALONG_K ? threadIdx.x % LANES * VECTOR : threadIdx.x / LANES) + i % K_PASSES * K_STEP;
    }

    template <class Visit>
    __device__ static void forEachLoad(Visit visit) {
      #pragma unroll
      for (int i = 0; i < LOADS; i++) {
        const bool withinOuter = (i / K_PASSES + 1) * OUTER_STEP <= OUTER || outer(i) < OUTER;
        const bool withinK = (i % K_PASSES + 1) * K_STEP <= TILE_K || inner(i) < TILE_K;
        if (withinOuter && withinK) visit(i);
      }
    }

    __device__ long long offset(Index outer, Index k) const {
      return ALONG_K ? (long long)outer * leading + k : (long long)k * leading + outer;
    }

    __device__ TileReader(const Input* matrix, Index leading, Index first, Index extent, Index firstK)
        : leading(leading) {
      next = matrix + offset(first + outer(0), firstK + inner(0));
      rowsLeft = min(extent - first, (Index)OUTER) - outer(0);
    }

    __device__ const Input* source(int i) const {
      return next + offset(i / K_PASSES * OUTER_STEP, 0) + offset(0, i % K_PASSES * K_STEP);
    }

    // Both call copy(i, source, present) for each load.
    template <class Copy>
    __device__ void readLast(const Piece& piece, Copy copy) const {
      const Index skipped = (piece.steps() - 1) * TILE_K;
      forEachLoad([&](int i) {
        const bool present = i / K_PASSES * OUTER_STEP < rowsLeft && inner(i) < piece.depth - skipped;
        copy(i, source(i) + offset(0, skipped), present);
      });
    }

    template <class Copy>
    __device__ void readNext(bool wanted, Copy copy) {
      if (!wanted) rowsLeft = 0;
      forEachLoad([&](int i) { copy(i, source(i), i / K_PASSES * OUTER_STEP < rowsLeft); });
      next += offset(0, TILE_K);
    }
  };`;

export const heldTile = code`
  // A thread's part of a tile, in registers. It starts as the zeros that a tile cut short needs.
  template <class Reader>
  struct HeldTile {
    Packet<Reader::VECTOR> packets[Reader::LOADS] = {};

    __device__ auto loader() {
      return [this](int i, const Input* source, bool present) {
        if (present) packets[i] = *(const Packet<Reader::VECTOR>*)source;
      };
    }

    // Calls visit(outer, k, value) for each element.
    template <class Visit>
    __device__ void forEach(Visit visit) const {
      Reader::forEachLoad([&](int i) {
        #pragma unroll
        for (int j = 0; j < Reader::VECTOR; j++) {
          if (Reader::ALONG_K) visit(Reader::outer(i), Reader::inner(i) + j, packets[i][j]);
          else visit(Reader::outer(i) + j, Reader::inner(i), packets[i][j]);
        }
      });
    }
  };`;
