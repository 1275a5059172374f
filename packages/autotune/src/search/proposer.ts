import type { Cell, Grid } from "./grid.js";
import type { Ledger } from "./ledger.js";
import type { StrategyOptions } from "./strategy.js";

/** What every strategy works with. */
export interface Search {
  readonly grid: Grid;
  readonly ledger: Ledger;
  /** The warm starts that lie in the space, without repeats. */
  readonly starts: readonly Cell[];
  readonly prior: StrategyOptions["prior"];
}

/** Gives the next untried cell, or nothing once the space is spent. */
export type Proposer = () => Cell | undefined;
