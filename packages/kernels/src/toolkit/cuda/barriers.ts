/** How the threads of a warp, a warpgroup, a block or a cluster wait for each other. */
import { code } from "../../source-text.js";

/** A team of one warp: defines `TEAM` and `anyInTeam`. */
export const warpTeam = code`
  constexpr int TEAM = 32;

  // A barrier for the team that also tells whether the flag was set in any of its threads.
  __device__ bool anyInTeam(bool flag) {
    __syncwarp();
    flag = __any_sync(~0u, flag);
    __syncwarp();
    return flag;
  }`;

/** A team of four warps: defines `TEAM` and `anyInTeam`, which takes the barriers from 1 on. */
export const warpgroupTeam = code`
  constexpr int TEAM = 128;

  // A barrier for the warpgroup that also tells whether the flag was set in any of its threads.
  __device__ bool anyInWarpgroup(int barrier, int flag) {
    asm volatile("{ .reg .pred set; setp.ne.s32 set, %0, 0; bar.red.or.pred set, %1, 128, set; selp.s32 %0, 1, 0, set; }"
                 : "+r"(flag) : "r"(barrier) : "memory");
    return flag;
  }

  __device__ bool anyInTeam(bool flag) { return anyInWarpgroup(1 + threadIdx.x / TEAM, flag); }`;

/** The `mbarrier` instructions of sm_90. A barrier is named by its address in shared memory. */
export const memoryBarriers = code`
  // True in one thread of a warp. The compiler then knows that it is alone, and loops over no others.
  __device__ bool electOne() {
    int elected;
    asm volatile("{ .reg .pred one; elect.sync _|one, 0xffffffff; selp.s32 %0, 1, 0, one; }" : "=r"(elected));
    return elected;
  }

  __device__ void initBarrier(unsigned barrier, int arrivals) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" :: "r"(barrier), "r"(arrivals));
  }

  __device__ void expectBytes(unsigned barrier, int bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" :: "r"(barrier), "r"(bytes) : "memory");
  }

  __device__ void arriveAt(unsigned barrier) {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" :: "r"(barrier) : "memory");
  }

  __device__ void awaitPhase(unsigned barrier, int parity) {
    asm volatile("{ .reg .pred done; again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1; @!done bra again; }"
                 :: "r"(barrier), "r"(parity) : "memory");
  }

  // Lets the copy engine see what this thread wrote to shared memory.
  __device__ void publishShared() { asm volatile("fence.proxy.async.shared::cta;" ::: "memory"); }`;

/** Defines `hasPhase`, which tells whether `awaitPhase` would return at once, and can stand in for it. */
export const phaseTest = code`
  __device__ int hasPhase(unsigned barrier, int parity) {
    int done;
    asm volatile("{ .reg .pred done; mbarrier.test_wait.parity.shared::cta.b64 done, [%1], %2; selp.s32 %0, 1, 0, done; }"
                 : "=r"(done) : "r"(barrier), "r"(parity) : "memory");
    return done;
  }`;

/** Defines `arriveAtBlock` and `shareBarriers`, for barriers in other blocks of a cluster. */
export const clusterBarriers = code`
  __device__ void arriveAtBlock(unsigned barrier, int rank) {
    asm volatile("{ .reg .b32 remote; mapa.shared::cluster.u32 remote, %0, %1;"
                 "mbarrier.arrive.shared::cluster.b64 _, [remote]; }" :: "r"(barrier), "r"(rank) : "memory");
  }

  __device__ void shareBarriers() {
    asm volatile("fence.mbarrier_init.release.cluster; barrier.cluster.arrive.relaxed; barrier.cluster.wait;"
                 ::: "memory");
  }`;
