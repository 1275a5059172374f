import { code } from "../../source-text.js";

/** The `cp.async` of sm_80: defines `copyAsync<BYTES>`, `commitCopies` and `awaitCopies<PENDING>`. */
export const asyncCopies = code`
  // Starts a copy to shared memory, or fills it with zeros without reading the source.
  template <int BYTES>
  __device__ void copyAsync(void* target, const void* source, bool present) {
    const unsigned address = (unsigned)__cvta_generic_to_shared(target);
    if constexpr (BYTES == 16) {
      asm volatile("{ .reg .pred absent; setp.eq.s32 absent, %2, 0; cp.async.cg.shared.global [%0], [%1], 16, absent; }"
                   :: "r"(address), "l"(source), "r"((int)present));
    } else {
      asm volatile("{ .reg .pred absent; setp.eq.s32 absent, %2, 0; cp.async.ca.shared.global [%0], [%1], %3, absent; }"
                   :: "r"(address), "l"(source), "r"((int)present), "n"(BYTES));
    }
  }

  __device__ void commitCopies() { asm volatile("cp.async.commit_group;"); }

  template <int PENDING>
  __device__ void awaitCopies() { asm volatile("cp.async.wait_group %0;" :: "n"(PENDING) : "memory"); }`;

/** Defines `copyUpTo16`, for the end of an array. It fills the rest of the 16 bytes with zeros. */
export const partialCopy = code`
  __device__ void copyUpTo16(void* target, const void* source, int bytes) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
                 :: "r"((unsigned)__cvta_generic_to_shared(target)), "l"(source), "r"(bytes));
  }`;
