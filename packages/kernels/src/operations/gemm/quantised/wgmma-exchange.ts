/** Split-K within a cluster of two blocks, and within each of them. */
import { code } from "../../../source-text.js";

/** Defines `Exchange`. Expects `clusterExchange`. */
export const exchange = code`
  // The HOLDERS consumers that have parts of the same sums each finish some of their columns.
  struct Exchange {
    static constexpr int HOLDERS = 2 * CONSUMERS_K, OWN = 4 * OWN_BLOCKS, SLOT_BYTES = OWN * TEAM * 4;

    __device__ static void init(const Ring& ring) {
      #pragma unroll
      for (int consumer = 0; consumer < CONSUMERS; consumer++) {
        initBarrier(ring.turn(consumer), 1);
        expectBytes(ring.turn(consumer), (HOLDERS - 1) * SLOT_BYTES);
      }
      asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
    }

    __device__ static unsigned atBlock(unsigned address, int rank) {
      asm("mapa.shared::cluster.u32 %0, %0, %1;" : "+r"(address) : "r"(rank));
      return address;
    }

    __device__ static int holder(int consumer) { return consumer / CONSUMERS_M * 2 + rankK(); }

    // Sends the others their columns, and adds what they send to its own, if it has any.
    __device__ static bool finish(Sum* own, const Sum* sums, const Ring& ring, int consumer) {
      const int self = holder(consumer), place = threadIdx.x % TEAM * 16;
      awaitCluster();
      #pragma unroll
      for (int other = 0; other < SUMS / OWN; other++) {
        const Sum* theirs = sums + other * OWN;
        if (other == self) {
          #pragma unroll
          for (int i = 0; i < OWN; i++) own[i] = theirs[i];
          continue;
        }
        const int to = other / 2 * CONSUMERS_M + consumer % CONSUMERS_M;
        const unsigned slot = atBlock(ring.outbox(to) + (self - (self > other)) * SLOT_BYTES + place, other % 2);
        #pragma unroll
        for (int i = 0; i < OWN; i += 4) {
          asm volatile("st.async.shared::cluster.mbarrier::complete_tx::bytes.v4.f32 [%0], {%2, %3, %4, %5}, [%1];"
                       :: "r"(slot + i * TEAM * 4), "r"(atBlock(ring.turn(to), other % 2)),
                          "f"(theirs[i]), "f"(theirs[i + 1]), "f"(theirs[i + 2]), "f"(theirs[i + 3]) : "memory");
        }
      }
      if (self >= SUMS / OWN) return false;
      awaitPhase(ring.turn(consumer), 0);
      #pragma unroll
      for (int i = 0; i < (HOLDERS - 1) * OWN; i += 4) {
        unsigned sent[4];
        readWords(sent, ring.outbox(consumer) + i * TEAM * 4 + place);
        #pragma unroll
        for (int j = 0; j < 4; j++) own[i % OWN + j] += __uint_as_float(sent[j]);
      }
      return true;
    }
  };`;
