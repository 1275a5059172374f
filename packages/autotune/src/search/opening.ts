// The default strategy's first trials, made before a model would have anything to go on.
import { type Cell, differences } from "./grid.js";
import type { Search } from "./proposer.js";
import type { Survey } from "./survey.js";

const shortestOpening = 6;
/** How many starts, and how many of the prior's favourites, are tried before the model has a say. */
const hintsFirst = 4;
/** Later starts get one turn in so many. */
const startInterval = 4;
const spreadDraws = 10;

/** The cell for this turn, or nothing if it is the model's. */
export function opening(search: Search, turn: number): Cell | undefined {
  const { ledger, starts, survey } = search;
  const untried = (cells: readonly Cell[] = []): Cell | undefined =>
    cells.find((cell) => !ledger.isTried(cell));
  const hint =
    untried(turn % startInterval === 0 ? starts : starts.slice(0, hintsFirst)) ??
    untried(survey?.favourites.slice(0, hintsFirst));
  if (hint) return hint;
  if (ledger.triedCount < shortestOpening)
    return survey?.champions.length ? scout(search, survey) : spreadDraw(search);
  if (ledger.results.size >= 2) return undefined;
  // Asked far ahead of any result: hints and draws take turns.
  const laterHint = turn % 2 === 1 ? (untried(starts) ?? untried(survey?.favourites)) : undefined;
  return laterHint ?? spreadDraw(search);
}

/**
 * The champion that covers the most of what is untried. A prior's favourites are much alike, and
 * where it errs it is often about a single switch that they all share.
 */
function scout({ grid, ledger }: Search, { champions }: Survey): Cell | undefined {
  const tried = ledger.triedCells();
  const novelty = ({ indices }: Cell): number =>
    grid.axes.reduce(
      (sum, { values }, axis) =>
        tried.some((other) => other.indices[axis] === indices[axis])
          ? sum
          : sum + 1 / values.length,
      0,
    );
  const untried = champions.filter((cell) => !ledger.isTried(cell));
  return greatest(untried, novelty) ?? ledger.drawUntried();
}

/** Of a few random cells, the one least like those tried. */
function spreadDraw({ ledger }: Search): Cell | undefined {
  if (ledger.triedCount > 4 * shortestOpening) return ledger.drawUntried();
  const tried = ledger.triedCells();
  const crowding = (cell: Cell): number =>
    tried.reduce((sum, other) => sum + Math.exp(-differences(cell, other)), 0);
  const draws = Array.from({ length: spreadDraws }, () => ledger.drawUntried() ?? []).flat();
  return greatest(draws, (cell) => -crowding(cell));
}

function greatest(cells: readonly Cell[], merit: (cell: Cell) => number): Cell | undefined {
  const merits = cells.map(merit);
  return cells[merits.indexOf(Math.max(...merits))];
}
