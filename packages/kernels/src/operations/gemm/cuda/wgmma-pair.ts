/** Split-K within a cluster: two blocks add their halves of a tile through shared memory. */
import { code } from "../../../source-text.js";

/** Defines `Pair`, for sums of f32. */
export const pairExchange = code`
  // The two blocks that have half of a tile's steps each. They finish its consumers' rows in turn.
  struct Pair {
    static constexpr int BYTES = Layout::COUNT * 128 * 4;
    __device__ static unsigned vacated(const Ring& ring) { return ring.turn(0); }
    __device__ static unsigned received(const Ring& ring, int consumer) { return ring.turn(1 + consumer); }

    __device__ static void init(const Ring& ring) {
      initBarrier(vacated(ring), 4 * CONSUMERS);
      #pragma unroll
      for (int consumer = 0; consumer < CONSUMERS; consumer++) {
        initBarrier(received(ring, consumer), 1);
        expectBytes(received(ring, consumer), BYTES);
      }
    }

    __device__ static unsigned atPartner(unsigned address) {
      asm("mapa.shared::cluster.u32 %0, %0, %1;" : "+r"(address) : "r"(1 - rankK()));
      return address;
    }

    // Sends a consumer's sums into the other block's stages, once that has done with them, or adds
    // those that the other sent. Returns whether this consumer now holds the whole sums.
    __device__ static bool combine(Sum* sums, const Ring& ring, int consumer) {
      const unsigned slot = ring.start + consumer / 2 * BYTES + threadIdx.x % 128 * 16;
      if (rankK() < CONSUMERS && threadIdx.x % 32 == 0) arriveAtBlock(vacated(ring), 1 - rankK());
      if (consumer % 2 != rankK()) {
        const unsigned target = atPartner(slot), barrier = atPartner(received(ring, consumer));
        awaitPhase(vacated(ring), 0);
        #pragma unroll
        for (int i = 0; i < Layout::COUNT; i += 4) {
          asm volatile("st.async.shared::cluster.mbarrier::complete_tx::bytes.v4.f32 [%0], {%2, %3, %4, %5}, [%1];"
                       :: "r"(target + i * 512), "r"(barrier), "f"(sums[i]), "f"(sums[i + 1]), "f"(sums[i + 2]), "f"(sums[i + 3]) : "memory");
        }
        return false;
      }
      awaitPhase(received(ring, consumer), 0);
      #pragma unroll
      for (int i = 0; i < Layout::COUNT; i += 4) {
        const float4 theirs = *(const float4*)__cvta_shared_to_generic(slot + i * 512);
        sums[i] += theirs.x, sums[i + 1] += theirs.y, sums[i + 2] += theirs.z, sums[i + 3] += theirs.w;
      }
      return true;
    }
  };`;
