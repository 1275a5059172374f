import type { Cell, Grid } from "./grid.js";
import type { Ledger } from "./ledger.js";
import type { Survey } from "./survey.js";

/** What every strategy works with. */
export interface Search {
  readonly grid: Grid;
  readonly ledger: Ledger;
  /** The warm starts that lie in the space, without repeats. */
  readonly starts: readonly Cell[];
  /** What the prior says of the space, if there is one. */
  readonly survey?: Survey;
}

/** Gives the next untried cell, or nothing once the space is spent. */
export type Proposer = () => Cell | undefined;
