import { type Example, isInformative, regretsOf, validateExamples } from "./examples.js";

/** One more choice in a portfolio. */
export interface PortfolioStep {
  /** The choice that was added. */
  readonly choice: number;
  /** The weighted geometric mean of best cost over the least cost in the portfolio so far. */
  readonly efficiency: number;
}

/**
 * Adds choices one at a time, each the one that saves the most, until none saves anything. An
 * example where none of them was tried counts as twice its dearest cost.
 */
export function growPortfolio(examples: readonly Example[]): PortfolioStep[] {
  validateExamples(examples);
  const samples = examples.filter(isInformative).map(regretsOf);
  const totalWeight = samples.reduce((sum, { weight }) => sum + weight, 0);
  const current = samples.map(
    ({ losses }) => Math.LN2 + Math.max(...losses.filter(Number.isFinite)),
  );
  const steps: PortfolioStep[] = [];

  function add(choice: number): void {
    let lost = 0;
    samples.forEach(({ choices, losses, weight }, at) => {
      const loss = losses[choices.indexOf(choice)] ?? Infinity;
      if (loss < (current[at] as number)) current[at] = loss;
      lost += weight * (current[at] as number);
    });
    steps.push({ choice, efficiency: Math.exp(-lost / totalWeight) });
  }

  function mostUseful(): number | undefined {
    const savings = new Float64Array(examples[0]?.costs.length ?? 0);
    samples.forEach(({ choices, losses, weight }, at) => {
      choices.forEach((choice, cell) => {
        const saving = (current[at] as number) - (losses[cell] as number);
        if (saving > 0) (savings[choice] as number) += weight * saving;
      });
    });
    const most = savings.reduce((a, b) => Math.max(a, b), 0);
    return most > 0 ? savings.indexOf(most) : undefined;
  }

  for (let choice = mostUseful(); choice !== undefined; choice = mostUseful()) add(choice);
  return steps;
}
