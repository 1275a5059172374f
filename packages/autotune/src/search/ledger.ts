import type { Cell, Grid, Key } from "./grid.js";

export interface Result {
  readonly cell: Cell;
  /** Infinity for a failure. */
  readonly time: number;
}

/** So many draws in a row find only tried cells when the space is nearly spent. */
const drawsBeforeListing = 64;

/** What has been asked for and told so far. */
export class Ledger {
  readonly results = new Map<Key, Result>();
  /** Asked for, and not yet told. */
  readonly pending = new Map<Key, Cell>();
  /** Grows with every result, so that a model can tell when it is out of date. */
  version = 0;
  /** Results since the best time last fell by 1% or more. */
  sinceGain = 0;
  private bestTime = Infinity;
  private leftovers?: Cell[];

  constructor(private readonly grid: Grid) {}

  get triedCount(): number {
    return this.results.size + this.pending.size;
  }

  triedCells(): Cell[] {
    return [...this.pending.values(), ...Array.from(this.results.values(), ({ cell }) => cell)];
  }

  isTried({ key }: Cell): boolean {
    return this.results.has(key) || this.pending.has(key);
  }

  record(cell: Cell, time: number): void {
    this.pending.delete(cell.key);
    this.results.set(cell.key, { cell, time });
    this.version++;
    this.sinceGain = time < 0.99 * this.bestTime ? 0 : this.sinceGain + 1;
    this.bestTime = Math.min(time, this.bestTime);
  }

  /** An untried cell, each as likely as any other, or nothing if the space is spent. */
  drawUntried(): Cell | undefined {
    if (this.grid.space.size === 0) return undefined;
    for (let draw = 0; !this.leftovers && draw < drawsBeforeListing; draw++) {
      const cell = this.grid.sample();
      if (!this.isTried(cell)) return cell;
    }
    this.leftovers ??= Array.from(this.grid.space, (configuration) =>
      this.grid.cellOf(configuration),
    );
    while (this.leftovers.length > 0) {
      const index = this.grid.below(this.leftovers.length);
      const cell = this.leftovers[index] as Cell;
      if (!this.isTried(cell)) return cell;
      this.leftovers[index] = this.leftovers.at(-1) as Cell;
      this.leftovers.pop();
    }
    return undefined;
  }
}
