import { best } from "../factors.js";
import type { StockhamPlan } from "../plan.js";
import { fitsGpu, type GpuTarget, gpuCost } from "./gpu-cost.js";
import type { Machine, Use } from "./machine.js";
import { butterflyOperations, largestRadix, radixSets } from "./radices.js";

/** The small ones are for a thread that holds a whole transform, 64 of which may not fit a group. */
const groupSizes = { usual: [64, 128, 256, 512], small: [8, 16, 32] };
const stridedTransforms = [1, 2, 4, 8, 16, 32, 64, 128];

/** An exchange through shared memory costs about as much as this many operations a point. */
const exchangeOperations = 14;

/** Every sensible way to share out a set of radices among threads and groups. */
function geometries(
  length: number,
  set: readonly number[],
  { strided }: Use,
  sizes: readonly number[],
): StockhamPlan[] {
  const orders = new Set(set).size === 1 ? [set] : [set, set.toReversed()];
  const threadCounts = new Set(
    set.flatMap((radix) => [1, 2, 4].map((rounds) => Math.ceil(length / radix / rounds))),
  );
  return [...threadCounts].flatMap((threads) => {
    const filling = sizes.map((size) => Math.max(1, Math.floor(size / threads)));
    return [...new Set(strided ? stridedTransforms : filling)].flatMap((transformsPerGroup) =>
      orders.map((radices) => ({
        kind: "stockham" as const,
        length,
        radices,
        workGroupSize: threads * transformsPerGroup,
        transformsPerGroup,
      })),
    );
  });
}

/** A GPU with the given limits. */
export function gpuMachine(target: GpuTarget): Machine {
  const cost = (kernel: StockhamPlan, use: Use): number => gpuCost(kernel, use, target);
  const radixCost = (radix: number): number =>
    butterflyOperations(radix) + exchangeOperations + Math.max(0, radix - 16) / 4;
  // A few geometries of each of several sets make a more varied search than the best overall.
  const kernelsIn = (sizes: readonly number[], length: number, use: Use): StockhamPlan[] =>
    radixSets(length, 6, radixCost).flatMap((set) => {
      const fitting = geometries(length, set, use, sizes).filter((each) => fitsGpu(each, target));
      return best(fitting, 6, (kernel) => cost(kernel, use));
    });
  return {
    largestPrime: largestRadix,
    breadth: 4,
    longestUnsplit: 512,
    cost,
    kernels(length, use) {
      if (length * target.pointBytes > target.sharedBytesPerGroup) return [];
      const usual = kernelsIn(groupSizes.usual, length, use);
      return usual.length > 0 ? usual : kernelsIn(groupSizes.small, length, use);
    },
  };
}
