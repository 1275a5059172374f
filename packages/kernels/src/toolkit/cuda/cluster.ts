import { code } from "../../source-text.js";

/**
 * How the blocks of a cluster hand each other a pair of floats. Each calls `arriveAtCluster` as it
 * starts, and `awaitCluster` before `storeAtBlock`, since a block that has not started has no memory.
 */
export const clusterExchange = code`
  __device__ void arriveAtCluster() { asm volatile("barrier.cluster.arrive.relaxed;"); }
  __device__ void awaitCluster() { asm volatile("barrier.cluster.wait;" ::: "memory"); }

  __device__ void storeAtBlock(float2* slot, int rank, float x, float y) {
    asm volatile("{ .reg .b32 remote; mapa.shared::cluster.u32 remote, %0, %1;"
                 "st.shared::cluster.v2.f32 [remote], {%2, %3}; }"
                 :: "r"((unsigned)__cvta_generic_to_shared(slot)), "r"(rank), "f"(x), "f"(y) : "memory");
  }

  // Waits for the whole cluster, whose stores are then visible.
  __device__ void publishToCluster() { asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory"); }`;
