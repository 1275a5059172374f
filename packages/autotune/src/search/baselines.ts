import type { Proposer, Search } from "./proposer.js";

/** The warm starts, then every configuration in the space's own order. */
export function exhaustive({ grid, ledger, starts }: Search): Proposer {
  const configurations = grid.space[Symbol.iterator]();
  return () => {
    let cell = starts.find((start) => !ledger.isTried(start));
    while (!cell || ledger.isTried(cell)) {
      const next = configurations.next();
      if (next.done) return undefined;
      cell = grid.cellOf(next.value);
    }
    return cell;
  };
}

/** The warm starts, then uniform draws without repeats. */
export function random({ ledger, starts }: Search): Proposer {
  return () => starts.find((start) => !ledger.isTried(start)) ?? ledger.drawUntried();
}
