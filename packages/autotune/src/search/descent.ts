import type { Cell, Grid } from "./grid.js";
import type { Ledger } from "./ledger.js";
import type { Proposer, Search } from "./proposer.js";

/** A neighbour must take at most this share of the time, so that noise alone is not followed. */
const improvement = 0.998;

/** First-improvement descents. Numbers 0, 1, 5, 10, 15, … start warm while starts last. */
export function descent({ grid, ledger, starts }: Search): Proposer {
  const warmStarts = [...starts];
  let running: Descent[] = [];
  let begun = 0;
  return () => {
    for (;;) {
      // A descent that waits for times leaves its turn to a later one.
      for (const each of running) {
        const cell = each.next();
        if (cell) return cell;
      }
      running = running.filter((each) => each.isWaiting);
      const isWarm = begun === 1 || begun % 5 === 0;
      const start = (isWarm && warmStarts.shift()) || ledger.drawUntried();
      if (!start) return undefined;
      begun++;
      running.push(new Descent(grid, ledger, start));
    }
  };
}

class Descent {
  private time = Infinity;
  /** The moves left to try, the next one last. */
  private moves: Cell[];
  private awaited: Cell[] = [];

  constructor(
    private readonly grid: Grid,
    private readonly ledger: Ledger,
    start: Cell,
  ) {
    this.moves = [start];
  }

  get isWaiting(): boolean {
    return this.awaited.length > 0;
  }

  next(): Cell | undefined {
    for (;;) {
      this.followResults();
      const cell = this.moves.pop();
      if (!cell) return undefined;
      this.awaited.push(cell);
      if (!this.ledger.isTried(cell)) return cell;
    }
  }

  private followResults(): void {
    this.awaited = this.awaited.filter((cell) => {
      const time = this.ledger.results.get(cell.key)?.time;
      if (time !== undefined && time < this.time && time <= this.time * improvement) {
        this.time = time;
        this.moves = movesFrom(this.grid, cell);
      }
      return time === undefined;
    });
  }
}

/** Last, so tried first: one parameter moved a step. Before them: one raised and another lowered. */
function movesFrom(grid: Grid, { indices }: Cell): Cell[] {
  const step = (from: readonly number[], axis: number, by: number): number[] =>
    from.with(axis, (from[axis] as number) + by);
  const singles = grid.axes.flatMap(({ isNumeric, values }, axis) =>
    isNumeric
      ? [step(indices, axis, -1), step(indices, axis, 1)]
      : values.map((_, index) => indices.with(axis, index)),
  );
  const numeric = grid.axes.flatMap(({ isNumeric, values }, axis) =>
    isNumeric && values.length > 2 ? [axis] : [],
  );
  const trades = numeric.flatMap((raised) =>
    numeric
      .filter((lowered) => lowered !== raised)
      .map((lowered) => step(step(indices, raised, 1), lowered, -1)),
  );
  return [trades, singles].flatMap((moves) =>
    grid.shuffled(moves.flatMap((move) => grid.at(move) ?? [])),
  );
}
