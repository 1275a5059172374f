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

/** Defines `multiplyPiece`. Expects `Weights`, from `wgmma-weights.ts`. */
export const consumerProduct = code`
  // The cores multiply whole numbers, a group at a time, and the group's scales are applied to those
  // sums. Weights are unpacked a batch of slices at a time, while the batch before is multiplied.
  __device__ void multiplyPiece(Sum* sums, int steps, Weights& weights, Ring& ring, const Turns& turns) {
    constexpr int SLICES = GROUP / 16;
    const unsigned ownB = TileA::BYTES + turns.consumer / CONSUMERS_M * (TileB::BYTES / CONSUMERS_K);
    Sum parts[SUMS];
    unsigned fragments[32];
    Entry entries[2];
    auto arrive = [&] {
      awaitPhase(ring.filled(ring.stage), ring.parity);
      weights.arrive(ring.a());
    };
    auto unpack = [&](int first) {
      if (first % SLICES == 0) weights.enter(entries, first / SLICES);
      weights.unpack(fragments + 4 * first, first, entries);
      // Keeps the unpacking ahead of the fence.
      #pragma unroll
      for (int i = 4 * first; i < 4 * (first + BATCH); i++) asm volatile("" : "+r"(fragments[i]));
    };
    auto release = [&](int stage) {
      if (threadIdx.x % 32 == 0) arriveAt(ring.emptied(stage));
    };

    #pragma unroll
    for (int i = 0; i < SUMS; i++) sums[i] = parts[i] = 0;
    arrive(), unpack(0);
    #pragma unroll 1
    for (; steps > 0; steps--) {
      const int stage = ring.stage;
      const auto b = describeTile(ring.a() + ownB, 16, 1024);
      #pragma unroll
      for (int group = 0; group < 8; group += SLICES) {
        const float scales[2] = {entries[0].scale, entries[1].scale};
        #pragma unroll
        for (int first = group; first < group + SLICES; first += BATCH) {
          if (first == group) turns.take();
          else {
            if (WAITS && first > group + BATCH) awaitProducts<1>();
            unpack(first);
          }
          beginProducts();
          #pragma unroll
          for (int i = first; i < first + BATCH; i++) {
            #pragma unroll
            for (int term = 0; term < TERMS; term++) {
              const int offset = (i / 4 * TERMS + term) * TILE_N * 128 + i % 4 * 32;
              startProduct(parts, fragments + 4 * i, b + offset / 16, i > group || term > 0);
            }
          }
          commitProducts();
        }
        turns.pass();

        const int next = (group + SLICES) % 8;
        if (next == 0) {
          // The last step reads its own stage again, since a branch here would cost more.
          if (steps > 1) ring.advance();
          arrive();
          if (group == 0) awaitProducts<WAITS ? 1 : 8 / BATCH - 1>();
        }
        unpack(next);
        awaitProducts<0>();
        if (next == 0 && steps > 1) release(stage);
        #pragma unroll
        for (int i = 0; i < SUMS; i++) pinSum(parts[i]);
        #pragma unroll
        for (int i = 0; i < SUMS; i++) pinSum(sums[i] += parts[i] * scales[i / 2 % 2]);
      }
    }
    release(ring.stage), ring.advance();
  }`;
