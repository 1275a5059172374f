import type { Configuration } from "@kernelpick/kernels";
import type { Cell, Grid, Key } from "./grid.js";
import { normalScore } from "./model/normal.js";

/** The survey is made in rounds, one to a proposal, so that no proposal bears its whole cost. */
const rounds = 4;
const drawsPerRound = 128;
/** A round looks around so many of the cheapest cells it knows. */
const expansionsPerRound = 6;
/** A survey that is completed at once can afford to meet all of a larger space, or more rounds. */
const thorough = { size: 4096, rounds: 12 };
const favouriteCount = 96;
const mostChampions = 64;
const mostScoresKept = 8192;

interface Guess {
  readonly cell: Cell;
  readonly cost: number;
  isExpanded: boolean;
}

/** What a prior says of a space, from a survey whose cost does not grow with the space. */
export class Survey {
  /** The cells that the prior likes best, in order. */
  favourites: readonly Cell[] = [];
  /** For each value of each parameter, the cell with that value that the prior likes best. */
  champions: readonly Cell[] = [];
  /** The favourites, with their costs. */
  cheapest: readonly Pick<Guess, "cell" | "cost">[] = [];
  private guesses: Guess[] = [];
  private readonly met = new Set<Key>();
  private sortedCosts: readonly number[] = [];
  private readonly scores = new Map<Key, number>();
  private roundsLeft = rounds;

  constructor(
    private readonly grid: Grid,
    private readonly prior: (configuration: Configuration) => number | undefined,
  ) {}

  /** Takes the survey a round further, unless it is done. */
  advance(): void {
    if (this.roundsLeft === 0) return;
    if (this.grid.space.size <= rounds * drawsPerRound) this.meetAll();
    else this.meetSome();
    this.rank();
  }

  /** Makes the whole survey now, and more thoroughly. */
  complete(): void {
    this.roundsLeft = thorough.rounds;
    if (this.grid.space.size <= thorough.size) this.meetAll();
    while (this.roundsLeft > 0) this.meetSome();
    this.rank();
  }

  /** A standard normal score, highest for the cheapest guess, and 0 where there is none. */
  score(cell: Cell): number {
    let score = this.scores.get(cell.key);
    if (score === undefined) {
      const cost = this.costOf(cell);
      score =
        cost === undefined || this.sortedCosts.length === 0
          ? 0
          : normalScore(cost, this.sortedCosts);
      if (this.scores.size >= mostScoresKept) this.scores.clear();
      this.scores.set(cell.key, score);
    }
    return score;
  }

  private rank(): void {
    this.guesses.sort((a, b) => (a.cost === b.cost ? 0 : a.cost - b.cost));
    this.cheapest = this.guesses.slice(0, favouriteCount);
    const cells = this.guesses.map(({ cell }) => cell);
    this.favourites = cells.slice(0, favouriteCount);
    this.champions = firstWithEachValue(cells).slice(0, mostChampions);
    this.sortedCosts = this.guesses.map(({ cost }) => cost);
    this.scores.clear();
    if (this.roundsLeft > 0) return;
    // Hundreds of searches may be open at once.
    this.guesses = [];
    this.met.clear();
  }

  private meetAll(): void {
    const { grid } = this;
    // Shuffled, so that a prior that ignores some parameters does not always favour their first values.
    for (const configuration of grid.shuffled([...grid.space]))
      this.meet(grid.cellOf(configuration));
    this.roundsLeft = 0;
  }

  /** A sample of the space, then a best-first walk, since a sample alone misses the very best. */
  private meetSome(): void {
    for (let draw = 0; draw < drawsPerRound; draw++) this.meet(this.grid.sample());
    for (let expansion = 0; expansion < expansionsPerRound; expansion++) {
      let cheapest: Guess | undefined;
      for (const guess of this.guesses)
        if (!guess.isExpanded && (!cheapest || guess.cost < cheapest.cost)) cheapest = guess;
      if (!cheapest) break;
      cheapest.isExpanded = true;
      for (const neighbour of this.grid.neighbours(cheapest.cell)) this.meet(neighbour);
    }
    this.roundsLeft--;
  }

  private meet(cell: Cell): void {
    if (this.met.has(cell.key)) return;
    this.met.add(cell.key);
    const cost = this.costOf(cell);
    if (cost !== undefined) this.guesses.push({ cell, cost, isExpanded: false });
  }

  private costOf({ configuration }: Cell): number | undefined {
    const cost = this.prior(configuration);
    return Number.isNaN(cost) ? undefined : cost;
  }
}

/** The cells that have a value which no earlier cell has. */
function firstWithEachValue(cells: readonly Cell[]): Cell[] {
  const seen = new Set<number>();
  return cells.filter(({ indices }) => {
    const before = seen.size;
    for (let axis = 0; axis < indices.length; axis++)
      seen.add((indices[axis] as number) * indices.length + axis);
    return seen.size > before;
  });
}
