import type { Configuration } from "@kernelpick/kernels";
import type { Cell, Grid, Key } from "../grid.js";
import { normalScore } from "./normal.js";

const sampleSize = 512;
/** The survey looks around so many of the cheapest cells it meets. */
const expansions = 24;
const favouriteCount = 96;

interface Guess {
  readonly cell: Cell;
  readonly cost: number;
}

/** What a prior says of a space, from a survey whose cost does not grow with the space. */
export class Guide {
  /** The cells that the prior likes best, in order. */
  readonly favourites: readonly Cell[];
  private readonly sortedCosts: Float64Array;
  private readonly scores = new WeakMap<Cell, number>();

  constructor(
    grid: Grid,
    private readonly prior: (configuration: Configuration) => number | undefined,
  ) {
    const guesses = this.survey(grid);
    this.favourites = guesses.slice(0, favouriteCount).map(({ cell }) => cell);
    this.sortedCosts = Float64Array.from(guesses, ({ cost }) => cost);
  }

  /** A standard normal score, highest for the cheapest guess, and 0 where there is none. */
  score(cell: Cell): number {
    let score = this.scores.get(cell);
    if (score === undefined) {
      const cost = this.costOf(cell);
      score =
        cost === undefined || this.sortedCosts.length === 0
          ? 0
          : normalScore(cost, this.sortedCosts);
      this.scores.set(cell, score);
    }
    return score;
  }

  private costOf({ configuration }: Cell): number | undefined {
    const cost = this.prior(configuration);
    return Number.isNaN(cost) ? undefined : cost;
  }

  /** A sample of the space, then a best-first walk from it, since a sample alone misses the very best. */
  private survey(grid: Grid): Guess[] {
    const met = new Set<Key>();
    const guesses: Guess[] = [];
    const meet = (cell: Cell): void => {
      const cost = met.has(cell.key) ? undefined : this.costOf(cell);
      met.add(cell.key);
      if (cost !== undefined) guesses.push({ cell, cost });
    };

    if (grid.space.size <= 2 * sampleSize) {
      // Shuffled, so that a prior that ignores some parameters does not always favour their first values.
      for (const configuration of grid.shuffled([...grid.space])) meet(grid.cellOf(configuration));
    } else {
      for (let draw = 0; draw < sampleSize; draw++) meet(grid.sample());
      const expanded = new Set<Guess>();
      while (expanded.size < Math.min(expansions, guesses.length)) {
        const cheapest = guesses
          .filter((guess) => !expanded.has(guess))
          .reduce((a, b) => (b.cost < a.cost ? b : a));
        expanded.add(cheapest);
        grid.neighbours(cheapest.cell).forEach(meet);
      }
    }
    return guesses.sort((a, b) => (a.cost === b.cost ? 0 : a.cost - b.cost));
  }
}
