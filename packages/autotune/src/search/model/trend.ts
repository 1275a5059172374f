import { type Cholesky, dot } from "./cholesky.js";

/** How much of a score the prior's guess is taken to explain, until the results say otherwise. */
const usualTrust = 0.4;
const doubtOfTrust = 0.45;

/** The score to expect far from any observation is `level + trust * guess`. */
export interface Trend {
  readonly level: number;
  /** Near 0 for a prior that says nothing, and below for one that has things backwards. */
  readonly trust: number;
}

/**
 * Generalised least squares, given the factor of the observations' covariance. A cluster of similar
 * cells thus counts as little more than one, so a prior earns no trust by being right in one basin.
 */
export function fitTrend(factor: Cholesky, scores: Float64Array, guesses: Float64Array): Trend {
  const { length } = scores;
  const ones = new Float64Array(length).fill(1);
  const shares = factor.solve(ones);
  const meanOf = (values: Float64Array): number =>
    dot(shares, values, length) / dot(shares, ones, length);
  const meanGuess = meanOf(guesses);
  const centred = guesses.map((guess) => guess - meanGuess);
  const leverage = factor.solve(centred);
  const firmness = 1 / doubtOfTrust ** 2;
  const trust =
    (dot(leverage, scores, length) + usualTrust * firmness) /
    (dot(leverage, centred, length) + firmness);
  return { level: meanOf(scores) - trust * meanGuess, trust };
}
