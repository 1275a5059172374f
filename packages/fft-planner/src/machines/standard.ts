import { primeFactors, product } from "../factors.js";
import type { StockhamPlan } from "../plan.js";
import type { Machine } from "./machine.js";

const longestKernel = 4096;

type Geometry = readonly [workGroupSize: number, transformsPerGroup: number];

// The table and rules give the same plans as rocFFT's planner of 2021, wherever that gives one.
const table: Readonly<Record<number, readonly [Geometry, readonly number[]]>> = {
  1: [[64, 64], [1]],
  2: [[64, 64], [2]],
  4: [
    [64, 32],
    [2, 2],
  ],
  8: [
    [64, 32],
    [4, 2],
  ],
  16: [
    [64, 16],
    [4, 4],
  ],
  32: [
    [64, 16],
    [8, 4],
  ],
  64: [
    [64, 4],
    [4, 4, 4],
  ],
  128: [
    [64, 4],
    [8, 4, 4],
  ],
  256: [
    [64, 1],
    [4, 4, 4, 4],
  ],
  512: [
    [64, 1],
    [8, 8, 8],
  ],
  1024: [
    [128, 1],
    [8, 8, 4, 4],
  ],
  2048: [
    [256, 1],
    [8, 8, 8, 4],
  ],
  4096: [
    [256, 1],
    [16, 16, 16],
  ],
};

/** The most threads to put in a group, by the product of a length's distinct primes. */
const groupSizes: Readonly<Record<number, number>> = {
  3: 243,
  5: 125,
  7: 49,
  11: 121,
  13: 169,
  6: 256,
  10: 128,
  14: 64,
  15: 128,
  21: 128,
  22: 128,
  26: 128,
  35: 64,
  30: 64,
  42: 60,
  70: 36,
  105: 24,
  210: 12,
};

const radixPreference = [13, 11, 10, 8, 7, 6, 5, 4, 3, 2];

/** Takes the most preferred radix that divides both what is left and `points`, until none is left. */
function greedyRadices(length: number, points: number): number[] {
  const radix = radixPreference.find((each) => length % each === 0 && points % each === 0);
  return radix === undefined ? [] : [radix, ...greedyRadices(length / radix, points)];
}

function threadRule(length: number): { points: number; groupSize: number; radices: number[] } {
  const primes = product([...new Set(primeFactors(length))]);
  const groupSize = groupSizes[primes];
  if (groupSize === undefined) {
    // Holding a multiple of every prime would take a thread up to 2,730 points, so here threads
    // share the butterflies of the smaller radices unevenly instead.
    const radices = greedyRadices(length, length);
    return { points: Math.max(...radices), groupSize: 128, radices };
  }
  if (primeFactors(primes).length === 1) {
    const points = Math.max(primes, length / groupSize);
    return { points, groupSize, radices: greedyRadices(length, points) };
  }
  const holdsDouble = (primes === 6 || primes === 10) && length % 4 === 0 && length !== 100;
  const scale = holdsDouble ? 2 : 1;
  const points = primes * scale;
  return { points, groupSize: groupSize / scale, radices: greedyRadices(length, points) };
}

function standardKernel(length: number): StockhamPlan {
  const listed = table[length];
  if (listed) {
    const [[workGroupSize, transformsPerGroup], radices] = listed;
    return { kind: "stockham", length, radices: [...radices], workGroupSize, transformsPerGroup };
  }
  const { points, groupSize, radices } = threadRule(length);
  const threads = length / points;
  const transformsPerGroup = Math.max(1, Math.floor(groupSize / threads));
  const workGroupSize = threads * transformsPerGroup;
  return { kind: "stockham", length, radices, workGroupSize, transformsPerGroup };
}

/** Gives a group enough neighbouring transforms for its strided accesses to be coalesced. */
function widened(kernel: StockhamPlan): StockhamPlan {
  const threads = kernel.workGroupSize / kernel.transformsPerGroup;
  const fitting = Math.floor(Math.min(8, longestKernel / kernel.length, 1024 / threads));
  const transformsPerGroup = Math.max(kernel.transformsPerGroup, fitting);
  return { ...kernel, workGroupSize: threads * transformsPerGroup, transformsPerGroup };
}

/** No device in particular: one kernel for each length, from a table first and by rule otherwise. */
export const standardMachine: Machine = {
  largestPrime: 13,
  breadth: 1,
  longestUnsplit: longestKernel,
  kernels(length, { strided }) {
    if (length > longestKernel) return [];
    const kernel = standardKernel(length);
    return [strided ? widened(kernel) : kernel];
  },
  cost({ radices, transformsPerGroup }, { strided }) {
    return (strided ? Math.max(1, 8 / transformsPerGroup) : 1) + 0.1 * radices.length;
  },
};
