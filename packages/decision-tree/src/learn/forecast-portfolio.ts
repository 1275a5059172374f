import type { Ensemble } from "./ensemble.js";
import type { Sample } from "./examples.js";
import { type PortfolioStep, portfolioSteps, worthwhileSteps } from "./portfolio.js";
import { label, type Point } from "./transfer-set.js";

/** A choice that was tried, and never came this near the best, is not considered. */
const contendingRegret = 0.1;

export function contendersOf(samples: readonly Sample[], choiceCount: number): Set<number> {
  const [near, far] = [new Set<number>(), new Set<number>()];
  for (const { choices, losses } of samples) {
    for (const [at, loss] of losses.entries()) {
      if (!Number.isNaN(loss)) (loss <= contendingRegret ? near : far).add(choices[at] as number);
    }
  }
  const all = Array.from({ length: choiceCount }, (_, choice) => choice);
  return new Set(all.filter((choice) => near.has(choice) || !far.has(choice)));
}

/**
 * The choices that together serve some points best, by the ensemble's forecast. Measurements
 * alone would favour whatever happened to be tried most, and leave the gaps between them unserved.
 */
export function forecastPortfolio(
  ensemble: Ensemble,
  points: readonly Point[],
  choiceCount: number,
  most: number,
): PortfolioStep[] {
  const predictions = ensemble.predict(points);
  const samples = points.map((point, at) =>
    label(point, predictions[at] ?? [], ensemble.objective),
  );
  return worthwhileSteps(portfolioSteps(samples, choiceCount), most);
}
