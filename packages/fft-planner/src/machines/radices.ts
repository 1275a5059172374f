import { best, factorisations, primeFactors } from "../factors.js";

/** Beyond this a butterfly's points outgrow the registers, and a convolution is no slower. */
export const largestRadix = 32;

/** Real additions and multiply-adds in a butterfly, per point. */
export function butterflyOperations(radix: number): number {
  const primes = primeFactors(radix);
  const rotations = radix > 4 ? 0.6 * (primes.length - 1) : 0;
  return primes.reduce((total, prime) => total + (prime === 2 ? 2 : prime + 1), rotations);
}

/** The most promising sets of radices for a length, each in falling order. */
export function radixSets(
  length: number,
  count: number,
  radixCost: (radix: number) => number,
  preferredLargest: number = largestRadix,
): number[][] {
  const largest = Math.max(preferredLargest, ...primeFactors(length));
  const sets: number[][] = [];
  const mostPasses = Math.max(1, Math.log2(length));
  let fewestPasses = Number.POSITIVE_INFINITY;
  for (let passes = 1; passes <= Math.min(mostPasses, 1.5 * fewestPasses + 2); passes++) {
    sets.push(...factorisations(length, passes, largest));
    if (sets.length > 0) fewestPasses = Math.min(fewestPasses, passes);
  }
  const costs = Array.from({ length: largest + 1 }, (_, radix) => radixCost(radix));
  return best(sets, count, (set) => set.reduce((total, radix) => total + (costs[radix] ?? 0), 0));
}
