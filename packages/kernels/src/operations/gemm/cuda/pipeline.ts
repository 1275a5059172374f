/** The main loop of the kernels whose own threads bring tiles to shared memory. */
import { code } from "../../../source-text.js";
import { asyncCopies } from "../../../toolkit/cuda/async-copy.js";
import { type Input, inputsOf } from "./inputs.js";
import type { Product } from "./product.js";
import { forEachPiece } from "./schedule.js";
import type { Signature } from "./signature.js";
import { heldTile } from "./tile-reader.js";

function forBoth(signature: Signature, line: (input: Input) => string): string[] {
  return inputsOf(signature).map(line);
}

/**
 * Tiles pass through registers, which any card can do at any alignment. `staged` is what shared
 * memory holds of a `value`, which is a `Sum`.
 */
export function registerPipeline(signature: Signature, staged: string = "value"): string {
  const read = (call: string): string[] =>
    forBoth(signature, ({ suffix }) => `reader${suffix}.${call}held${suffix}.loader());`);
  return code`
    ${heldTile}

    // Brings tiles to shared memory through registers, one step ahead.
    struct Pipeline {
      ReaderA readerA;
      ReaderB readerB;
      HeldTile<ReaderA> heldA;
      HeldTile<ReaderB> heldB;

      __device__ void fetchLast(Stage&, const Piece& piece) {
        ${read("readLast(piece, ")}
      }

      __device__ void fetchNext(Stage&, bool wanted) {
        ${read("readNext(wanted, ")}
      }

      __device__ void deliver(Stage& stage) {
        ${forBoth(
          signature,
          ({ name, suffix }) =>
            `held${suffix}.forEach([&](int outer, int k, Sum value) { stage.${name}.at(outer, k) = ${staged}; });`,
        )}
        __syncthreads();
      }

      __device__ void drain() { __syncthreads(); }
    };`;
}

export function asyncPipeline(signature: Signature): string {
  const read = (call: string): string[] =>
    forBoth(
      signature,
      ({ name, suffix }) => `reader${suffix}.${call}copier<Reader${suffix}>(stage.${name}));`,
    );
  return code`
    ${asyncCopies}

    // Copies tiles straight to shared memory, STAGES - 1 steps ahead.
    struct Pipeline {
      ReaderA readerA;
      ReaderB readerB;

      template <class Reader, class Tile>
      __device__ static auto copier(Tile& tile) {
        return [&tile](int i, const Input* source, bool present) {
          copyAsync<Reader::VECTOR * sizeof(Input)>(&tile.at(Reader::outer(i), Reader::inner(i)), source, present);
        };
      }

      __device__ void fetchLast(Stage& stage, const Piece& piece) {
        ${read("readLast(piece, ")}
        commitCopies();
      }

      __device__ void fetchNext(Stage& stage, bool wanted) {
        ${read("readNext(wanted, ")}
        commitCopies();
      }

      __device__ void deliver(Stage&) {
        awaitCopies<STAGES - 2>();
        __syncthreads();
      }

      __device__ void drain() {
        awaitCopies<0>();
        __syncthreads();
      }
    };`;
}

/** Expects a Pipeline, and Fragments that take TILE_K in SLICES. */
export const pipelinedProduct = code`
  // Each slice's fragments load while the slice before is multiplied, also across the barrier.
  __device__ void multiplyPiece(Sum* sums, const Piece& piece, Pipeline& pipeline, Stage* stages) {
    Index steps = piece.steps();
    pipeline.fetchLast(stages[0], piece);
    #pragma unroll
    for (int stage = 1; stage < STAGES - 1; stage++) pipeline.fetchNext(stages[stage], stage < steps);
    pipeline.deliver(stages[0]);

    int current = 0, vacant = STAGES - 1;
    Fragments fragments[2];
    fragments[0].load(stages[0], 0);
    #pragma unroll 1
    do {
      #pragma unroll
      for (int slice = 0; slice < SLICES; slice++) {
        if (slice == (SLICES > 2 ? 1 : 0)) pipeline.fetchNext(stages[vacant], steps >= STAGES);
        if (slice == SLICES - 1) {
          vacant = current;
          current = current == STAGES - 1 ? 0 : current + 1;
          pipeline.deliver(stages[current]);
        }
        fragments[(slice + 1) % 2].load(stages[current], (slice + 1) % SLICES);
        fragments[slice % 2].multiply(sums);
      }
    } while (--steps > 0);
    pipeline.drain();
  }`;

/** Expects a Layout, and writeSums. */
export function pipelinedBody(signature: Signature, { readers }: Product): string {
  return code`
    extern __shared__ __align__(16) unsigned char shared[];
    // The shuffle stops the compiler working the address out afresh, slowly, in the main loop.
    Stage* stages = (Stage*)__cvta_shared_to_generic(__shfl_sync(~0u, (unsigned)__cvta_generic_to_shared(shared), 0));
    ${forEachPiece(code`
      Pipeline pipeline{
          ${forBoth(signature, (input) => `{${readers.start(input)}},`)}
      };
      Sum sums[Layout::COUNT] = {};
      awaitPreviousLaunch();
      multiplyPiece(sums, piece, pipeline, stages);
      if (combinePieces(sums, piece, schedule, threadIdx.x / TEAM, partials, arrivals)) {
        writeSums(result, sums, piece.batch, piece.row, piece.column);
      }`)}`;
}
