import type { Described } from "./cells.js";
import type { Situation } from "./examples.js";

/** A rough, positive cost of one choice in one situation. */
export type EstimateCost = (key: readonly number[], choice: number) => number;

/** A choice estimated at this many times the least cost is past any correction. */
const mostCorrectableRatio = 2;

export function logarithmsOf({ key, choices }: Situation, estimateCost: EstimateCost): number[] {
  return choices.map((choice) => Math.log(estimateCost(key, choice)));
}

/** A situation's estimates, of which only the contenders are worth the work of correcting. */
export interface Screening {
  readonly contenders: Described;
  /** The logarithm of every choice's cost, given a correction for each contender. */
  corrected(corrections: Float64Array): Float64Array;
}

export function screen(situation: Situation, estimateCost: EstimateCost): Screening {
  const logarithms = logarithmsOf(situation, estimateCost);
  const bar = Math.min(...logarithms) + Math.log(mostCorrectableRatio);
  const isContender = (_: unknown, at: number): boolean => (logarithms[at] as number) <= bar;
  return {
    contenders: {
      key: situation.key,
      choices: situation.choices.filter(isContender),
      estimates: logarithms.filter(isContender),
    },
    corrected(corrections) {
      const usual = corrections.reduce((sum, one) => sum + one, 0) / corrections.length;
      const costs = new Float64Array(logarithms.length);
      for (let at = 0, next = 0; at < costs.length; at++) {
        const logarithm = logarithms[at] as number;
        costs[at] = logarithm + (logarithm <= bar ? (corrections[next++] as number) : usual);
      }
      return costs;
    },
  };
}
