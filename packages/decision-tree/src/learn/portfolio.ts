import {
  type Example,
  isInformative,
  regretsOf,
  type Sample,
  validateExamples,
} from "./examples.js";

/** One more choice in a portfolio. */
export interface PortfolioStep {
  /** The choice that was added. */
  readonly choice: number;
  /** The weighted geometric mean of best cost over the least cost in the portfolio so far. */
  readonly efficiency: number;
}

/** What taking savings back may leave of them, as a share of the weight. */
const roundingError = 1e-12;

/**
 * Adds choices one at a time, each the one that saves the most, until none saves anything. An
 * example where none of them was tried counts as twice its dearest cost.
 *
 * @param examples - What each choice costs on each example.
 * @example
 * ```js
 * import { growPortfolio } from "@kernelpick/decision-tree";
 *
 * const steps = growPortfolio([
 *   { key: [1], costs: [1, 4, 2] },
 *   { key: [2], costs: [4, 1, 1.5] },
 * ]);
 * console.log(steps[0].choice); // → 2
 * ```
 */
export function growPortfolio(examples: readonly Example[]): PortfolioStep[] {
  validateExamples(examples);
  const samples = examples.filter(isInformative).map(regretsOf);
  return [...portfolioSteps(samples, examples[0]?.costs.length ?? 0)];
}

/** @internal The same for samples, one step at a time. */
export function* portfolioSteps(
  samples: readonly Omit<Sample, "key">[],
  choiceCount: number,
): Generator<PortfolioStep> {
  const weights = samples.map(({ weight }) => weight);
  const totalWeight = weights.reduce((sum, weight) => sum + weight, 0);
  const current = samples.map(
    ({ losses }) => Math.LN2 + Math.max(...losses.filter(Number.isFinite)),
  );
  const savings = new Float64Array(choiceCount);

  /** Counts what each choice would save on one sample, or with a sign of -1 takes that back. */
  function tally(at: number, sign: number): void {
    const { choices, losses, weight } = samples[at] as Sample;
    for (let cell = 0; cell < choices.length; cell++) {
      const saving = (current[at] as number) - (losses[cell] as number);
      if (saving > 0) (savings[choices[cell] as number] as number) += sign * weight * saving;
    }
  }

  const offers = Array.from({ length: choiceCount }, (): number[] => []);
  samples.forEach(({ choices }, at) => {
    for (const choice of choices) offers[choice]?.push(at);
    tally(at, 1);
  });
  for (;;) {
    const most = savings.reduce((a, b) => Math.max(a, b), 0);
    if (most <= roundingError * totalWeight) return;
    const choice = savings.indexOf(most);
    for (const at of offers[choice] ?? []) {
      const { choices, losses } = samples[at] as Sample;
      const loss = losses[choices.indexOf(choice)] as number;
      if (!(loss < (current[at] as number))) continue;
      tally(at, -1);
      current[at] = loss;
      tally(at, 1);
    }
    const lost = weights.reduce((sum, weight, at) => sum + weight * (current[at] as number), 0);
    yield { choice, efficiency: Math.exp(-lost / totalWeight) };
  }
}

/** A further choice must add this much efficiency. */
const leastGain = 1e-4;

/** @internal Ends a portfolio at `most` choices, or before the first that adds next to nothing. */
export function worthwhileSteps(steps: Iterable<PortfolioStep>, most: number): PortfolioStep[] {
  const kept: PortfolioStep[] = [];
  for (const step of steps) {
    const gain = step.efficiency - (kept.at(-1)?.efficiency ?? -1);
    if (kept.length >= most || gain < leastGain) break;
    kept.push(step);
  }
  return kept;
}
