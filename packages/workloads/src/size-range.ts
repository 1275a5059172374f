import { excerpt, WorkloadError } from "./workload-error.js";

/** The whole numbers from `min` to `max`, both included. */
export interface SizeRange {
  readonly min: number;
  readonly max: number;
}

/** A spread cuts each range into this many equal steps. It is prime, as a lattice needs. */
const steps = 17;
/** Those whose powers meet every step, and whose lattices are far from a line. */
const multipliers = [5, 7, 10, 12, 3, 6, 11, 14];

/** Reads `1..8192`; undefined if the text has no `..` in it. */
export function parseSizeRange(text: string): SizeRange | undefined {
  if (!text.includes("..")) return undefined;
  const [, first, last] = /^(\d+)\s*\.\.\s*(\d+)$/.exec(text.trim()) ?? [];
  const range = { min: Number(first), max: Number(last) };
  if (Number.isSafeInteger(range.max) && range.min <= range.max) return range;
  throw new WorkloadError(
    `a range is two whole numbers, the smaller first, as in 1..8192, not ${excerpt(text)}`,
  );
}

/** A size about a `fraction` of the way from `min` (0) to `max` (1), on a logarithmic scale. */
export function sizeAt({ min, max }: SizeRange, fraction: number): number {
  // A logarithmic scale has no zero, so a range that starts there is moved up by one.
  const shift = min === 0 ? 1 : 0;
  const size = Math.floor((min + shift) * ((max + shift + 1) / (min + shift)) ** fraction) - shift;
  return size <= min || size >= max ? Math.min(max, size) : Math.max(min, likelyNear(size));
}

/**
 * Real sizes are mostly multiples of a power of two, which faster kernels need, and sizes drawn at
 * random hardly ever are. So two in three move down to such a multiple, by less than an eighth.
 */
function likelyNear(size: number): number {
  const step = Math.min(64, 2 ** Math.floor(Math.log2(size / 8)));
  return size % 3 === 0 ? size : step * Math.floor(size / step);
}

/**
 * Stand-ins for `random`, one for each point of an even spread over any number of ranges: all the
 * low ends, all the high ends, and the same points between them in every run. Each `turn` pairs
 * the ranges' steps in another way, so that alternatives do not all repeat the same shapes.
 */
export function spread(turn: number = 0): (() => number)[] {
  const multiplier = multipliers[turn % multipliers.length] as number;
  const between = Array.from({ length: steps - 1 }, (_, point) => {
    let step = point + 1;
    return (): number => {
      const fraction = step / steps;
      // Each range meets every step once, in another order, so the points fill the box evenly.
      step = (step * multiplier) % steps;
      return fraction;
    };
  });
  return [(): number => 0, ...between, (): number => 1];
}
