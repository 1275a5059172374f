// The default strategy. After an opening of warm starts, the prior's favourites or well spread
// draws, each trial goes where a Gaussian process expects the most improvement.
import type { Cell, Key } from "./grid.js";
import { Guide } from "./model/guide.js";
import { Surrogate } from "./model/surrogate.js";
import type { Proposer, Search } from "./proposer.js";

const coldOpening = 6;
/** How many starts, and how many of the prior's favourites, are tried before the model has a say. */
const warmOpening = 4;
/** Later starts get one turn in so many. */
const startInterval = 4;
/** How much of a score the prior is taken to explain. */
const trustInPrior = 0.5;
/**
 * After so many results without a gain, half the turns count only gains past the margin. Otherwise
 * a search on a plateau would go on varying the parameters that make no difference.
 */
const patience = 10;
const boldMargin = 0.75;
const spreadDraws = 10;
const mutations = 100;
const freshDraws = 60;

export function bayesian(search: Search): Proposer {
  const proposer = new Bayesian(search);
  return () => proposer.next();
}

class Bayesian {
  private readonly blind: Surrogate;
  private readonly guided?: Surrogate;
  private survey?: Guide;
  private turn = 0;
  /** Those of the few best cells, which seldom change. */
  private neighbourhoods = new Map<Cell, readonly Cell[]>();

  constructor(private readonly search: Search) {
    const { grid, ledger, prior } = search;
    this.blind = new Surrogate(grid, ledger);
    if (prior)
      this.guided = new Surrogate(
        grid,
        ledger,
        (cell) => trustInPrior * (this.guide?.score(cell) ?? 0),
      );
  }

  next(): Cell | undefined {
    const { grid, ledger } = this.search;
    if (!grid.space.estimated && ledger.triedCount >= grid.space.size) return undefined;
    this.turn++;
    return this.opening() ?? this.mostPromising() ?? ledger.drawUntried();
  }

  /** Made when first needed, so that a strategy that is never asked costs nothing. */
  private get guide(): Guide | undefined {
    const { grid, prior } = this.search;
    this.survey ??= prior && new Guide(grid, prior);
    return this.survey;
  }

  /** Every other turn ignores the prior, so that a wrong one cannot trap the search. */
  private get isGuidedTurn(): boolean {
    return this.turn % 2 === 1;
  }

  private opening(): Cell | undefined {
    const { ledger, starts } = this.search;
    const untried = (cells: readonly Cell[] = []): Cell | undefined =>
      cells.find((cell) => !ledger.isTried(cell));
    const start = untried(this.turn % startInterval === 0 ? starts : starts.slice(0, warmOpening));
    if (start) return start;
    const favourites = this.guide?.favourites ?? [];
    const favourite = untried(favourites.slice(0, warmOpening));
    if (favourite) return favourite;
    if (ledger.results.size < 2) {
      const hint = this.isGuidedTurn ? (untried(starts) ?? untried(favourites)) : undefined;
      return hint ?? this.spreadDraw();
    }
    if (favourites.length > 0) return undefined;
    return ledger.triedCount < coldOpening ? this.spreadDraw() : undefined;
  }

  /** Of a few random cells, the one least like those tried. */
  private spreadDraw(): Cell | undefined {
    const { ledger } = this.search;
    if (ledger.triedCount > 4 * coldOpening) return ledger.drawUntried();
    const tried = [
      ...ledger.pending.values(),
      ...Array.from(ledger.results.values(), ({ cell }) => cell),
    ];
    const crowding = ({ indices }: Cell): number =>
      tried.reduce(
        (sum, other) =>
          sum + Math.exp(-indices.filter((index, axis) => index !== other.indices[axis]).length),
        0,
      );
    const draws = Array.from({ length: spreadDraws }, () => ledger.drawUntried() ?? []).flat();
    return draws.sort((a, b) => crowding(a) - crowding(b))[0];
  }

  private mostPromising(): Cell | undefined {
    const guided = this.isGuidedTurn ? this.guided : undefined;
    const model = guided ?? this.blind;
    model.update();
    const extras = (guided && this.guide?.favourites) ?? [];
    const leaders = model.leaders.map(({ cell }) => cell);
    // Two turns at a time, so that each of the two models is bold in half of its own.
    const isBold = this.search.ledger.sinceGain >= patience && this.turn % 4 < 2;
    return model.choose(this.candidates(leaders, extras), isBold ? boldMargin : 0);
  }

  /** All of a small space. Of a large one, cells near the leaders and some from anywhere. */
  private candidates(leaders: readonly Cell[], extras: readonly Cell[]): Cell[] {
    const { grid, ledger } = this.search;
    const found = new Map<Key, Cell>();
    const offer = (cell: Cell | undefined): void => {
      if (cell && !ledger.isTried(cell)) found.set(cell.key, cell);
    };
    if (grid.space.size <= mutations + freshDraws) {
      for (const configuration of grid.space) offer(grid.cellOf(configuration));
      return [...found.values()];
    }
    this.neighbourhoods = new Map(
      leaders
        .slice(0, 3)
        .map((cell) => [cell, this.neighbourhoods.get(cell) ?? grid.neighbours(cell)]),
    );
    for (const neighbours of this.neighbourhoods.values()) neighbours.forEach(offer);
    for (let count = 0; count < mutations; count++) {
      offer(grid.mutate(leaders[grid.below(leaders.length)] as Cell, 2 + grid.below(2)));
    }
    for (let count = 0; count < freshDraws; count++) offer(grid.sample());
    extras.forEach(offer);
    return [...found.values()];
  }
}
