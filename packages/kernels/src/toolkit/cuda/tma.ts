/** The tensor memory accelerator of sm_90, which moves boxes of a tensor to and from shared memory. */
import type { TensorMapArgument } from "../../kernel.js";
import { code, times } from "../../source-text.js";
import type { Parameter } from "./entry-point.js";

/** A tensor's axes. A box's coordinates are an `int2`, `int3` or `int4`, the contiguous one first. */
export type Rank = 2 | 3 | 4;

/** A kernel's parameter that describes a tensor to the TMA. */
export function tensorMapParameter(name: string, argument: TensorMapArgument): Parameter {
  return { declaration: `const __grid_constant__ TensorMap ${name}`, argument };
}

/** Defines `TensorMap` and `prefetchMap`, which the other pieces here expect. */
export const tensorMaps = code`
  struct alignas(64) TensorMap { unsigned char opaque[128]; };

  __device__ void prefetchMap(const TensorMap& map) { asm volatile("prefetch.tensormap [%0];" :: "l"(&map)); }`;

/** The coordinates of `at` in an instruction, as its operands from number `first` on. */
function coordinates(rank: Rank, first: number): { list: string; operands: string } {
  return {
    list: `{${times(rank, (axis) => `%${first + axis}`).join(", ")}}`,
    operands: times(rank, (axis) => `"r"(at.${"xyzw"[axis]})`).join(", "),
  };
}

/** Defines `evictFirst`, a policy that a load may take. */
export const evictFirst = code`
  // What is read only once should leave L2 first, and not push out what will be read again.
  __device__ unsigned long long evictFirst() {
    unsigned long long policy;
    asm("createpolicy.fractional.L2::evict_first.b64 %0;" : "=l"(policy));
    return policy;
  }`;

/**
 * What a cache policy adds to a load, as the instruction's operand of this number. Lines that many
 * blocks read at once should have none: even `evict_normal` made thin products up to a quarter slower.
 */
function policyParts(
  hasPolicy: boolean,
  number: number,
): Record<"parameter" | "modifier" | "place" | "operand", string | false> {
  return {
    parameter: hasPolicy && ", unsigned long long policy",
    modifier: hasPolicy && ".L2::cache_hint",
    place: hasPolicy && `, %${number}`,
    operand: hasPolicy && ', "l"(policy)',
  };
}

/** Defines `loadBox`, which counts the bytes that arrive at a memory barrier. Ranks may overload it. */
export function loadBox(rank: Rank, hasPolicy: boolean = false): string {
  const { list, operands } = coordinates(rank, 2);
  const { parameter, modifier, place, operand } = policyParts(hasPolicy, 3 + rank);
  return code`
    __device__ void loadBox(const TensorMap& map, int${rank} at, unsigned target, unsigned barrier${parameter}) {
      asm volatile("cp.async.bulk.tensor.${rank}d.shared::cluster.global.mbarrier::complete_tx::bytes${modifier} "
                   "[%0], [%1, ${list}], [%${2 + rank}]${place};"
                   :: "r"(target), "l"(&map), ${operands}, "r"(barrier)${operand} : "memory");
    }`;
}

function plainLoad(hasPolicy: boolean): string {
  const { parameter, modifier, place, operand } = policyParts(hasPolicy, 4);
  return code`
    __device__ void loadBytes(const void* source, int bytes, unsigned target, unsigned barrier${parameter}) {
      asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes${modifier} [%0], [%1], %2, [%3]${place};"
                   :: "r"(target), "l"(source), "r"(bytes), "r"(barrier)${operand} : "memory");
    }`;
}

/** Defines `loadBytes`, with a policy and without, and `prefetchBytes`. They need no map, but multiples of 16. */
export const loadBytes: string = code`
  ${plainLoad(false)}

  ${plainLoad(true)}

  // It only fills L2, so it need not wait for the launch before.
  __device__ void prefetchBytes(const void* source, int bytes) {
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" :: "l"(source), "r"(bytes));
  }`;

/** Defines `broadcastBox`: a load into each of the cluster's blocks that has its bit in `blocks`. */
export function broadcastBox(rank: Rank, hasPolicy: boolean = false): string {
  const { list, operands } = coordinates(rank, 2);
  const { parameter, modifier, place, operand } = policyParts(hasPolicy, 4 + rank);
  return code`
    __device__ void broadcastBox(const TensorMap& map, int${rank} at, unsigned target, unsigned barrier,
                                 unsigned short blocks${parameter}) {
      asm volatile("cp.async.bulk.tensor.${rank}d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster${modifier} "
                   "[%0], [%1, ${list}], [%${2 + rank}], %${3 + rank}${place};"
                   :: "r"(target), "l"(&map), ${operands}, "r"(barrier), "h"(blocks)${operand} : "memory");
    }`;
}

/**
 * Defines `loadWindows`, for the im2col map of a tensor [channel, x, y, image]. It loads one tap of
 * consecutive windows: `at` is the first one's corner, and `across` and `down` lead from a corner to
 * the tap. With `broadcasts`, it defines `broadcastWindows` for a cluster instead.
 */
export function loadWindows(broadcasts: boolean = false): string {
  const { list, operands } = coordinates(4, 2);
  const [name, mask] = broadcasts
    ? ["broadcastWindows", ", unsigned short blocks"]
    : ["loadWindows", ""];
  return code`
    __device__ void ${name}(const TensorMap& map, int4 at, unsigned short across, unsigned short down,
        unsigned target, unsigned barrier${mask}) {
      asm volatile("cp.async.bulk.tensor.4d.shared::cluster.global.im2col.mbarrier::complete_tx::bytes${broadcasts && ".multicast::cluster"} "
                   "[%0], [%1, ${list}], [%6], {%7, %8}${broadcasts && ", %9"};"
                   :: "r"(target), "l"(&map), ${operands}, "r"(barrier), "h"(across), "h"(down)${broadcasts && ', "h"(blocks)'} : "memory");
    }`;
}

/** Defines `storeBox`, `commitStores` and `awaitStoresRead`. */
export function storeBox(rank: Rank): string {
  const { list, operands } = coordinates(rank, 1);
  return code`
    __device__ void storeBox(const TensorMap& map, int${rank} at, unsigned source) {
      asm volatile("cp.async.bulk.tensor.${rank}d.global.shared::cta.bulk_group [%0, ${list}], [%${1 + rank}];"
                   :: "l"(&map), ${operands}, "r"(source) : "memory");
    }

    __device__ void commitStores() { asm volatile("cp.async.bulk.commit_group;"); }

    template <int PENDING = 0>
    __device__ void awaitStoresRead() { asm volatile("cp.async.bulk.wait_group.read %0;" :: "n"(PENDING) : "memory"); }`;
}
