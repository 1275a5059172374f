/** How the warpgroup kernel loads and multiplies inputs that are split into three parts. */
import { code } from "../../../source-text.js";
import { parts } from "../../../toolkit/cuda/bf16-parts.js";
import { releaseStage } from "./wgmma-consumer.js";
import { type Feed, loadInto } from "./wgmma-producer.js";

/** A stage holds one part of a step of both inputs. */
export function partsFeed(clustered: boolean): Feed {
  return {
    stagesPerStep: parts,
    parameters: "int batchedA, int batchedB",
    arguments: "batchedA, batchedB",
    beforeWait: `const int k = ${parts} * piece.firstK + step * TILE_K;`,
    loads: code`
      TileA::forEachBox(row, k, piece.batch * batchedA, rankN(), [&](int3 at, int offset) {
        ${loadInto("A", clustered)}
      });
      TileB::forEachBox(column, k, piece.batch * batchedB, rankM(), [&](int3 at, int offset) {
        ${loadInto("B", clustered)}
      });`,
  };
}

/** Defines `multiplyPiece`, for consumers with one strip. */
export function partsProduct(clustered: boolean): string {
  return code`
    // Waits for the next stage, and gives the ring as it stands there.
    __device__ Ring takeStage(Ring& ring) {
      // After a shuffle the compiler builds the descriptors in uniform registers.
      ring.stage = __shfl_sync(~0u, ring.stage, 0);
      awaitPhase(ring.filled(ring.stage), ring.parity);
      const Ring taken = ring;
      ring.advance();
      return taken;
    }

    // The tensor cores truncate their sums. So each step is summed apart, with its large terms last,
    // and is added to the totals on the ordinary cores, which round.
    template <class AfterLastStart>
    __device__ void multiplyPiece(Sum* sums, int steps, int firstRow, Ring& ring, AfterLastStart) {
      Sum stepSums[Layout::COUNT];
      auto multiply = [&](const Ring& ofA, const Ring& ofB, bool isFirst = false) {
        #pragma unroll
        for (int slice = 0; slice < 4; slice++) {
          startProduct(stepSums, TileA::describe(ofA.a() + firstRow * 128, slice), TileB::describe(ofB.b(), slice), !isFirst || slice > 0);
        }
      };
      auto release = [&](int stage) {
        ${releaseStage(clustered)}
      };
      #pragma unroll
      for (int i = 0; i < Layout::COUNT; i++) sums[i] = 0;
      #pragma unroll 1
      do {
        const Ring middle = takeStage(ring), high = takeStage(ring);
        #pragma unroll
        for (Sum& sum : stepSums) pinSum(sum);
        beginProducts();
        multiply(middle, middle, true), multiply(middle, high), multiply(high, middle);
        commitProducts();
        const Ring low = takeStage(ring);
        beginProducts();
        multiply(low, high), multiply(high, low), multiply(high, high);
        commitProducts();
        awaitProducts<1>();
        release(middle.stage);
        awaitProducts<0>();
        release(high.stage), release(low.stage);
        #pragma unroll
        for (int i = 0; i < Layout::COUNT; i++) pinSum(stepSums[i]), sums[i] += stepSums[i];
      } while (--steps > 0);
    }`;
}
