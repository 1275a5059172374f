import type { Trial } from "./trial.js";

/**
 * A trial's time: the median of its samples, or `Infinity` for a failure, which so never wins.
 *
 * @param trial - A trial, of which only the outcome is read.
 * @example
 * ```js
 * import { medianMicros } from "@kernelpick/kernel-cache-nearest";
 *
 * const samplesMicros = [10, 30, 11];
 * const micros = medianMicros({ outcome: { status: "measured", samplesMicros, relativeError: 0 } });
 * console.log(micros); // → 11
 * ```
 */
export function medianMicros({ outcome }: Pick<Trial, "outcome">): number {
  if (outcome.status !== "measured") return Infinity;
  const sorted = outcome.samplesMicros.toSorted((first, second) => first - second);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? Infinity) + (sorted[Math.ceil(middle)] ?? Infinity)) / 2;
}
