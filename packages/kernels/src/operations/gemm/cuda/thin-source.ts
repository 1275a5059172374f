import { code } from "../../../source-text.js";
import type { Input } from "./inputs.js";
import type { Product } from "./product.js";
import { forEachPiece } from "./schedule.js";

export const foldLanes = code`
  // Sums over the lanes that differ in the bits from MASK up to END. Partners swap halves, so each
  // round leaves a lane half the values, and "first" tracks which of the original ones they are.
  template <int COUNT, int MASK, int END, class Keep>
  __device__ void foldLanes(Sum* values, int first, Keep keep) {
    const bool upper = threadIdx.x & MASK;
    if constexpr (MASK >= END) {
      #pragma unroll
      for (int i = 0; i < COUNT; i++) keep(first + i, values[i]);
    } else if constexpr (COUNT == 1) {
      values[0] += __shfl_xor_sync(~0u, values[0], MASK);
      foldLanes<1, MASK * 2, END>(values, first, [&](int i, Sum total) {
        if (!upper) keep(i, total);
      });
    } else {
      constexpr int HALF = COUNT / 2;
      #pragma unroll
      for (int i = 0; i < HALF; i++) {
        const Sum low = values[i], high = values[i + HALF];
        values[i] = (upper ? high : low) + __shfl_xor_sync(~0u, upper ? low : high, MASK);
      }
      foldLanes<HALF, MASK * 2, END>(values, first + upper * HALF, keep);
    }
  }`;

/** How the threads that share a row of the matrix lie in the block. */
export function ownership({ alongK }: Input): string {
  return alongK
    ? code`
      // A thread holds a row for each load, and shares it with the lanes beside it.
      constexpr int OWNED = Matrix::LOADS, FIRST_MASK = 1, END_MASK = LANES < 32 ? LANES : 32;
      constexpr int GROUPS = LANES / END_MASK;
      __device__ int owned(int load, int) { return load; }
      __device__ int rowOf(int owned) { return Matrix::outer(owned); }
      __device__ int group() { return threadIdx.x % LANES / 32; }

      struct alignas(16) SharedVectors {
        Sum values[WIDTH][TILE_K];
        __device__ Sum& at(int vector, int k) { return values[vector][k]; }
      };`
    : code`
      // A thread holds the rows of one load, and shares them with every LANES-th thread.
      constexpr int OWNED = Matrix::VECTOR, FIRST_MASK = LANES, END_MASK = 32;
      constexpr int GROUPS = THREADS / (LANES > 32 ? LANES : 32);
      __device__ int owned(int, int element) { return element; }
      __device__ int rowOf(int owned) { return Matrix::outer(0) + owned; }
      __device__ int group() { return threadIdx.x / (THREADS / GROUPS); }

      struct alignas(16) SharedVectors {
        Sum values[TILE_K][WIDTH > 4 ? WIDTH + 4 : WIDTH];
        __device__ Sum& at(int vector, int k) { return values[k][vector]; }
      };`;
}

export const thinProduct = code`
  // The matrix goes from memory straight to the thread that uses it, one step ahead. Only the
  // vectors, which all rows need, pass through shared memory.
  __device__ void multiplyPiece(Sum* sums, const Piece& piece, Matrix matrix, Vectors vectors) {
    __shared__ SharedVectors buffers[2];
    HeldTile<Matrix> next;
    HeldTile<Vectors> nextVectors;

    awaitPreviousLaunch();
    admitNextLaunch();
    vectors.readLast(piece, nextVectors.loader());
    matrix.readLast(piece, next.loader());

    #pragma unroll 1
    for (Index steps = piece.steps(); steps > 0; steps--) {
      SharedVectors& staged = buffers[steps % 2];
      nextVectors.forEach([&](int vector, int k, Sum value) { staged.at(vector, k) = value; });
      const HeldTile<Matrix> current = next;
      vectors.readNext(steps > 1, nextVectors.loader());
      matrix.readNext(steps > 1, next.loader());
      __syncthreads();

      Matrix::forEachLoad([&](int load) {
        #pragma unroll
        for (int element = 0; element < Matrix::VECTOR; element++) {
          const int k = Matrix::inner(load) + Matrix::ALONG_K * element;
          #pragma unroll
          for (int vector = 0; vector < WIDTH; vector++) {
            sums[vector * OWNED + owned(load, element)] += current.packets[load][element] * staged.at(vector, k);
          }
        }
      });
    }
  }`;

export function thinBody(
  matrix: Input,
  vectors: Input,
  { readers }: Product,
  gated: boolean,
): string {
  const [down, across] = matrix.outer === "m" ? ["row", "vector"] : ["vector", "row"];
  const place = `piece.batch, piece.row + ${down}, piece.column + ${across}`;
  const write = gated
    ? code`
      Sum pair[2] = {totals[i], __shfl_xor_sync(~0u, totals[i], 1)};
      if (vector < WIDTH && row % 2 == 0) result.write<Pair>(pair, ${place});`
    : code`
      if (vector < WIDTH) {
        result.write<Single>(totals + i, ${place});
      }`;
  return code`
    __shared__ Sum subtotals[GROUPS][WIDTH * ROWS];
    ${forEachPiece(code`
      Sum sums[WIDTH * OWNED] = {};
      multiplyPiece(sums, piece, {${readers.start(matrix)}},
                    {${readers.start(vectors)}});
      foldLanes<WIDTH * OWNED, FIRST_MASK, END_MASK>(sums, 0, [](int i, Sum subtotal) {
        subtotals[group()][i / OWNED * ROWS + rowOf(i % OWNED)] = subtotal;
      });
      __syncthreads();
      if (threadIdx.x >= TEAMS * TEAM) continue;

      Sum totals[TOTALS] = {};
      #pragma unroll
      for (int i = 0; i < TOTALS; i++) {
        #pragma unroll
        for (int part = 0; part < GROUPS; part++) {
          totals[i] += subtotals[part][(i * THREADS + threadIdx.x) % (WIDTH * ROWS)];
        }
      }
      if (!combinePieces(totals, piece, schedule, threadIdx.x / TEAM, partials, arrivals)) continue;
      #pragma unroll
      for (int i = 0; i < TOTALS; i++) {
        const int index = i * THREADS + threadIdx.x, row = index % ROWS, vector = index / ROWS;
        ${write}
      }`)}`;
}
