import type { StockhamPlan } from "../plan.js";
import type { Machine } from "./machine.js";
import { butterflyOperations, largestRadix, radixSets } from "./radices.js";

/** One CPU thread with vector registers. */
export interface CpuTarget {
  /** Real values in a vector. */
  readonly lanes: number;
}

/** Operations on one lane in the time it takes to copy a point. */
const operationsPerCopy = 12;

/** Per point. Sixteen registers hold a butterfly of four, and larger ones spill more and more. */
function passOperations(radix: number): number {
  return butterflyOperations(radix) + 9 + 1.1 * Math.max(0, radix - 4) ** 0.8;
}

/** After the first pass, vectors run along its outputs, so its radix should fill them. */
function usefulLanes({ radices: [first = 1, ...later] }: StockhamPlan, lanes: number): number {
  return later.length === 0 ? 1 : first / Math.ceil(first / lanes);
}

/** A CPU, whose caches let a single kernel serve any smooth length. */
export function cpuMachine({ lanes }: CpuTarget): Machine {
  return {
    largestPrime: largestRadix,
    breadth: 2,
    longestUnsplit: Number.POSITIVE_INFINITY,
    kernels(length) {
      return radixSets(length, 12, passOperations, 16).flatMap((set) =>
        [...new Set(set)]
          .filter((first) => first >= lanes || set.length === 1)
          .map((first) => ({
            kind: "stockham" as const,
            length,
            radices: [first, ...set.toSpliced(set.indexOf(first), 1)],
            workGroupSize: 1,
            transformsPerGroup: 1,
          })),
      );
    },
    cost(kernel, { convolved }) {
      // The first pass has no twiddles to hold, so it bears a large radix best.
      const operations = kernel.radices.reduce(
        (total, radix, pass) => total + passOperations(radix) * (pass === 0 ? 0.8 : 1),
        0,
      );
      const all = convolved ? 2 * operations + 30 : operations;
      return all / usefulLanes(kernel, lanes) / operationsPerCopy;
    },
  };
}
