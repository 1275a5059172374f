/** The PTX of sm_90 that the warpgroup kernel uses, each instruction behind a name. */
import { code, times } from "../../../source-text.js";

export const memoryBarriers = code`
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

export const clusterInstructions = code`
  __device__ void arriveAtBlock(unsigned barrier, int rank) {
    asm volatile("{ .reg .b32 remote; mapa.shared::cluster.u32 remote, %0, %1;"
                 "mbarrier.arrive.shared::cluster.b64 _, [remote]; }" :: "r"(barrier), "r"(rank) : "memory");
  }

  __device__ void shareBarriers() {
    asm volatile("fence.mbarrier_init.release.cluster; barrier.cluster.arrive.relaxed; barrier.cluster.wait;"
                 ::: "memory");
  }

  __device__ void broadcastBox(const TensorMap& map, int3 at, unsigned target, unsigned barrier,
                               unsigned short blocks) {
    asm volatile("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster "
                 "[%0], [%1, {%2, %3, %4}], [%5], %6;"
                 :: "r"(target), "l"(&map), "r"(at.x), "r"(at.y), "r"(at.z), "r"(barrier), "h"(blocks) : "memory");
  }`;

export const tensorLoads = code`
  struct alignas(64) TensorMap { unsigned char opaque[128]; };

  __device__ void prefetchMap(const TensorMap& map) { asm volatile("prefetch.tensormap [%0];" :: "l"(&map)); }

  __device__ void loadBox(const TensorMap& map, int3 at, unsigned target, unsigned barrier) {
    asm volatile("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes "
                 "[%0], [%1, {%2, %3, %4}], [%5];"
                 :: "r"(target), "l"(&map), "r"(at.x), "r"(at.y), "r"(at.z), "r"(barrier) : "memory");
  }`;

export function tensorStores(type: string): string {
  return code`
    __device__ unsigned narrowPair(float low, float high) {
      unsigned pair;
      asm("cvt.rn.${type}x2.f32 %0, %2, %1;" : "=r"(pair) : "f"(low), "f"(high));
      return pair;
    }

    __device__ void storeTransposed(unsigned line, const unsigned* pairs) {
      asm volatile("stmatrix.sync.aligned.m8n8.x4.trans.shared.b16 [%0], {%1, %2, %3, %4};"
                   :: "r"(line), "r"(pairs[0]), "r"(pairs[1]), "r"(pairs[2]), "r"(pairs[3]) : "memory");
    }

    __device__ void storeBox(const TensorMap& map, int3 at, unsigned source) {
      asm volatile("cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4];"
                   :: "l"(&map), "r"(at.x), "r"(at.y), "r"(at.z), "r"(source) : "memory");
    }

    __device__ void commitStores() { asm volatile("cp.async.bulk.commit_group;"); }
    __device__ void awaitStoresRead() { asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory"); }`;
}

export const warpgroupTeam = code`
  constexpr int TEAM = 128;

  // A barrier for the warpgroup that also tells whether the flag was set in any of its threads.
  __device__ bool anyInWarpgroup(int barrier, int flag) {
    asm volatile("{ .reg .pred set; setp.ne.s32 set, %0, 0; bar.red.or.pred set, %1, 128, set; selp.s32 %0, 1, 0, set; }"
                 : "+r"(flag) : "r"(barrier) : "memory");
    return flag;
  }

  __device__ bool anyInTeam(bool flag) { return anyInWarpgroup(1 + threadIdx.x / TEAM, flag); }`;

export const registerTransfers = code`
  template <int COUNT> __device__ void keepRegisters() { asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" :: "n"(COUNT)); }
  template <int COUNT> __device__ void takeRegisters() { asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" :: "n"(COUNT)); }`;

/** The instruction names every one of its sums, so it is written for one width. */
export function warpgroupProducts(type: string, columns: number): string {
  const count = columns / 2;
  const inRows = (item: (index: number) => string): string[] =>
    times(Math.ceil(count / 8), (row) =>
      times(Math.min(8, count - 8 * row), (index) => item(8 * row + index)).join(", "),
    );
  const [a, b, transposeA, transposeB] = times(4, (index) => `%${count + index}`);
  const [depth, transposes] = type === "tf32" ? [8, ""] : [16, `, ${transposeA}, ${transposeB}`];
  return code`
    __device__ void beginProducts() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
    __device__ void commitProducts() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }

    template <int PENDING>
    __device__ void awaitProducts() { asm volatile("wgmma.wait_group.sync.aligned %0;" :: "n"(PENDING) : "memory"); }

    // Stops the compiler moving a use of the sum across the products that run in the background.
    __device__ void pinSum(float& sum) { asm volatile("" : "+f"(sum) :: "memory"); }

    // Starts adding the product of 64 x ${depth} of A and ${depth} x ${columns} of B to the sums.
    __device__ void startProduct(float* d, unsigned long long a, unsigned long long b) {
      asm volatile(
          "wgmma.mma_async.sync.aligned.m64n${columns}k${depth}.f32.${type}.${type} {"
          "${inRows((index) => `%${index}`).join(', "\n"')}"
          "}, ${a}, ${b}, 1, 1, 1${transposes};"
          : ${inRows((index) => `"+f"(d[${index}])`).join(",\n  ")}
          : "l"(a), "l"(b), "n"(int(!TileA::ALONG_K)), "n"(int(!TileB::ALONG_K)));
    }`;
}
