/** What a warpgroup does with a piece: unpack its rows of A into registers, and multiply by B. */
import { code } from "../../../source-text.js";

/** Defines `Turns`, with barriers past those of the teams. */
export function turns(areTaken: boolean): string {
  if (!areTaken) {
    return code`
      // Each consumer starts its products when it likes.
      struct Turns {
        int consumer;
        __device__ void open() const {}
        __device__ void take() const {}
        __device__ void pass() const {}
        __device__ void close() const {}
      };`;
  }
  return code`
    // Consumers start their products in turn. Otherwise they finish together, and the tensor cores
    // idle while all of them scale their sums.
    struct Turns {
      int consumer;
      __device__ void open() const { if (consumer == CONSUMERS - 1) pass(); }
      __device__ void take() const { asm volatile("bar.sync %0, 256;" :: "r"(8 + consumer) : "memory"); }
      __device__ void pass() const { asm volatile("bar.arrive %0, 256;" :: "r"(8 + (consumer + 1) % CONSUMERS) : "memory"); }
      __device__ void close() const { if (consumer == 0) take(); }
    };`;
}

/** Defines `multiplyPiece`. Expects a layout's `Weights`, and `Sums`. */
export const consumerProduct = code`
  // The cores multiply whole numbers, a group under one scale at a time. Weights are unpacked a batch
  // of slices at a time, while the batch before is multiplied.
  __device__ void multiplyPiece(Sum* finished, int steps, Weights& weights, Ring& ring, const Turns& turns) {
    constexpr int SLICES = GROUP / 16;
    const unsigned ownB = TileA::BYTES + turns.consumer / CONSUMERS_M * (TileB::BYTES / CONSUMERS_K);
    Sums sums;
    Factors factors[2];
    unsigned fragments[32];
    auto arrive = [&] {
      awaitPhase(ring.filled(ring.stage), ring.parity);
      weights.arrive(ring.a());
    };
    auto unpack = [&](int first) {
      if (first % SLICES == 0) {
        Entry entries[2];
        weights.enter(entries, first / SLICES);
        #pragma unroll
        for (int row = 0; row < 2; row++) {
          factors[row] = sums.enter(row, entries[row].scale, {Weights::gainOf(row), offsetFor(entries[row].zero)});
        }
      }
      weights.mask(fragments + 4 * first, first);
      #pragma unroll
      for (int i = 4 * first; i < 4 * (first + BATCH); i++) {
        fragments[i] = multiplyAddPairs(fragments[i], factors[i % 2].gain, factors[i % 2].offset);
        asm volatile("" : "+r"(fragments[i]));  // Keeps the unpacking ahead of the fence.
      }
    };
    auto release = [&](int stage) {
      if (threadIdx.x % 32 == 0) arriveAt(ring.emptied(stage));
    };

    arrive(), unpack(0);
    #pragma unroll 1
    for (; steps > 0; steps--) {
      const int stage = ring.stage;
      const auto b = describeTile(ring.a() + ownB, 16, 1024);
      #pragma unroll
      for (int group = 0; group < 8; group += SLICES) {
        sums.prepare();
        turns.take();
        #pragma unroll
        for (int first = group; first < group + SLICES; first += BATCH) {
          // Waiting frees an earlier batch's registers.
          if (SHORT_OF_REGISTERS && first > group + BATCH) awaitProducts<1>();
          if (first > group) unpack(first);
          beginProducts();
          #pragma unroll
          for (int i = first; i < first + BATCH; i++) {
            #pragma unroll
            for (int term = 0; term < TERMS; term++) {
              const int offset = (i / 4 * TERMS + term) * TILE_N * 128 + i % 4 * 32;
              startProduct(sums.target, fragments + 4 * i, b + offset / 16, Sums::ACCUMULATES || i > group || term > 0);
            }
          }
          commitProducts();
        }
        turns.pass();

        const int next = (group + SLICES) % 8;
        if (next == 0) {
          // The last step reads its own stage again, which keeps the loop free of branches.
          if (steps > 1) ring.advance();
          arrive();
          if (group == 0) awaitProducts<SHORT_OF_REGISTERS ? 1 : 8 / BATCH - 1>();
        }
        unpack(next);
        awaitProducts<0>();
        if (next == 0 && steps > 1) release(stage);
        sums.add();
      }
    }
    release(ring.stage), ring.advance();
    sums.finish(finished);
  }`;
