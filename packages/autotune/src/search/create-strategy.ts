import { type Configuration, seededRandom } from "@kernelpick/kernels";
import type { Space } from "@kernelpick/predicates";
import { exhaustive, random } from "./baselines.js";
import { bayesian } from "./bayesian.js";
import { descent } from "./descent.js";
import { Grid } from "./grid.js";
import { Ledger } from "./ledger.js";
import type { Proposer, Search } from "./proposer.js";
import type { Strategy, StrategyOptions } from "./strategy.js";
import { Survey } from "./survey.js";

/** The strategies that {@link createStrategy} knows. */
export const strategyNames = ["default", "descent", "random", "exhaustive"] as const;

/** One of {@link strategyNames}. */
export type StrategyName = (typeof strategyNames)[number];

const proposers: Record<StrategyName, (search: Search) => Proposer> = {
  default: bayesian,
  descent,
  random,
  exhaustive,
};

/**
 * Starts a search of a space. Nothing is computed until it is first asked.
 *
 * @param name - `default`, `descent`, `random` or `exhaustive`.
 * @param space - The configurations to choose from, as `buildSpace` gives them.
 * @param options - The seed, and any head start: configurations to try first, and a guess at times.
 * @example
 * ```js
 * import { createStrategy } from "@kernelpick/autotune";
 * import { buildSpace } from "@kernelpick/predicates";
 *
 * const space = buildSpace({ parameters: { x: [8, 16, 32, 64], y: [1, 2, 4, 8] } });
 * const strategy = createStrategy("default", space, { seed: 1 });
 * for (const configuration of strategy.ask(4)) {
 *   // Tell it the time that you measured, or null if the kernel failed.
 *   strategy.tell(configuration, 100 / Number(configuration.x));
 * }
 * console.log(strategy.ask(1).length); // → 1
 * ```
 */
export function createStrategy(
  name: StrategyName,
  space: Space,
  { seed, starts = [], prior }: StrategyOptions,
): Strategy {
  const grid = new Grid(space, seededRandom(seed));
  return strategyOn(name, { grid, survey: prior && new Survey(grid, prior) }, starts);
}

/** The same, for a caller that has surveyed the space already. */
export function strategyOn(
  name: StrategyName,
  { grid, survey }: Pick<Search, "grid" | "survey">,
  starts: readonly Configuration[],
): Strategy {
  if (!strategyNames.includes(name)) {
    throw new RangeError(`unknown strategy "${name}"; there are ${strategyNames.join(", ")}`);
  }
  const ledger = new Ledger(grid);
  const distinctStarts = new Map(
    starts.flatMap((start) => grid.locate(start) ?? []).map((cell) => [cell.key, cell]),
  );
  const propose = proposers[name]({ grid, ledger, starts: [...distinctStarts.values()], survey });

  return {
    ask(count: number): Configuration[] {
      const batch: Configuration[] = [];
      while (batch.length < count) {
        const cell = propose();
        if (!cell) break;
        ledger.pending.set(cell.key, cell);
        batch.push({ ...cell.configuration });
      }
      return batch;
    },
    tell(configuration: Configuration, time: number | null): void {
      const cell = grid.locate(configuration);
      if (cell) ledger.record(cell, time !== null && time >= 0 ? Number(time) : Infinity);
    },
  };
}
