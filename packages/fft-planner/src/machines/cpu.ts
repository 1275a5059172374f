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

/**
 * Per point. Sixteen registers hold four points and their twiddles, and larger butterflies spill
 * more and more. The first pass has no twiddles and packs its points tighter, but must transpose.
 */
function passOperations(radix: number, isFirst = false): number {
  const spilled = Math.max(0, radix - (isFirst ? 9 : 4));
  return butterflyOperations(radix) + (isFirst ? 11 : 5) + 2.2 * spilled;
}

/** The first pass scatters its outputs, and far from the cache each run should fill a line. */
function scatterOperations({ length, radices: [first = 1] }: StockhamPlan, lanes: number): number {
  return length > 2048 * lanes && first < 2 * lanes ? 16 : 0;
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
      return radixSets(length, 24, (radix) => passOperations(radix), 16).flatMap((set) =>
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
      const operations = kernel.radices.reduce(
        (total, radix, pass) => total + passOperations(radix, pass === 0),
        0,
      );
      const one = operations + scatterOperations(kernel, lanes);
      const all = convolved ? 2 * one + 30 : one;
      return all / usefulLanes(kernel, lanes) / operationsPerCopy;
    },
  };
}
