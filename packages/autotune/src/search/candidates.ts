import type { Cell, Key } from "./grid.js";
import type { Search } from "./proposer.js";

/** So many of the leaders offer all their neighbours. */
const closelyFollowed = 3;
const mutations = 100;
const freshDraws = 60;

/** The untried cells that a model chooses from. Their number does not grow with the space. */
export class Candidates {
  /** Those of the few best cells, which seldom change. */
  private neighbourhoods = new Map<Cell, readonly Cell[]>();

  constructor(private readonly search: Search) {}

  /** All of a small space. Of a large one, cells near the leaders, some from anywhere, and the extras. */
  around(leaders: readonly Cell[], extras: readonly Cell[]): Cell[] {
    const { grid } = this.search;
    if (grid.space.size <= mutations + freshDraws)
      return this.untried(Array.from(grid.space, (configuration) => grid.cellOf(configuration)));
    this.neighbourhoods = new Map(
      leaders
        .slice(0, closelyFollowed)
        .map((cell) => [cell, this.neighbourhoods.get(cell) ?? grid.neighbours(cell)]),
    );
    const cells: (Cell | undefined)[] = [...this.neighbourhoods.values()].flat();
    for (let count = 0; count < mutations; count++)
      cells.push(grid.mutate(leaders[grid.below(leaders.length)] as Cell, 2 + grid.below(2)));
    for (let count = 0; count < freshDraws; count++) cells.push(grid.sample());
    return this.untried(cells.concat(extras));
  }

  /** Those that differ from this cell in a single parameter. */
  beside(cell: Cell): Cell[] {
    return this.untried(this.search.grid.neighbours(cell));
  }

  private untried(cells: readonly (Cell | undefined)[]): Cell[] {
    const found = new Map<Key, Cell>();
    for (const cell of cells)
      if (cell && !this.search.ledger.isTried(cell)) found.set(cell.key, cell);
    return [...found.values()];
  }
}
