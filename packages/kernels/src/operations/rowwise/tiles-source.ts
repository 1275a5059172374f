/** The portable GPU kernels. A team of threads holds a tile of one row in its registers. */
import type { KernelCode } from "../../kernel.js";
import { times } from "../../source-text.js";
import { load, store } from "../../toolkit/portable/storage.js";
import { select, type Value } from "../../toolkit/portable/value.js";
import { Writer } from "../../toolkit/portable/writer.js";
import type { RowFormulas } from "./row-operation.js";
import type { Signature } from "./signature.js";
import {
  accessRows,
  centreFold,
  deviationOf,
  type Fold,
  foldLanes,
  type RowAccess,
  resultOf,
  summing,
} from "./statements.js";

export type Tiling = Signature & {
  readonly overlap: boolean;
  /** The threads that share a tile, and the vectors that each holds. */
  readonly team: number;
  readonly loads: number;
};

export type GpuLanguage = "cuda" | "wgsl";

/** Smaller teams share a group. */
const leastThreads = 128;
/** A team combines its values in two rounds, the second over at most this many. */
const secondRound = 16;

export function threadsOf({ team }: Pick<Tiling, "team">): number {
  return Math.max(team, leastThreads);
}

export function tileLength({ team, loads, vector }: Tiling): number {
  return team * loads * vector;
}

interface Statistics {
  readonly centre: Value | undefined;
  readonly spread: Value;
}

/** One thread's part of a tile. */
class Tile {
  readonly #k: Writer;
  readonly #rows: RowAccess;
  readonly #formulas: RowFormulas;
  readonly #lanes: number;
  readonly #start: Value;
  readonly #held: readonly { column: Value; isInside: Value; value: Value }[];

  /** Threads past the matrix read its last elements instead, so that all reach every barrier. */
  constructor({ k, rows, formulas, tiling }: Kernel, row: Value, firstColumn: Value) {
    const { team, loads, vector } = tiling;
    const [n, count] = [k.size("n"), k.size("rows")];
    [this.#k, this.#rows, this.#formulas, this.#lanes] = [k, rows, formulas, vector];
    this.#start = k.let("start", row.min(count.minus(1)).times(n));
    this.#held = times(loads, (step) => {
      const column = k.let("column", firstColumn.plus(step * team * vector));
      const isInside = k.let("isInside", row.below(count).and(column.below(n)));
      const value = rows.read(this.#start, column.min(n.minus(vector)), vector);
      return { column, isInside, value };
    });
  }

  /** The statistics of the tile's `count` elements. `across` combines the threads' parts. */
  statistics(count: Value, across: Across): Statistics {
    const k = this.#k;
    const folded = (name: string, fold: Fold, item: (value: Value) => Value): Value => {
      const own = k.variable("own", fold.identity.splat(this.#lanes));
      for (const { isInside, value } of this.#held) {
        k.assign(own, fold.combine(own, select(isInside, item(value), fold.identity)));
      }
      return across(name, fold, foldLanes(fold, own));
    };
    const fold = centreFold(this.#formulas);
    const total = fold && folded("centres", fold, (value) => value);
    const centre = total && k.let("centre", fold === summing ? total.over(count) : total);
    const term = (value: Value): Value =>
      this.#formulas.term(k.let("deviation", deviationOf(value, centre)), this.#rows);
    return { centre, spread: folded("spreads", summing, term) };
  }

  write({ centre, spread }: Statistics): void {
    const [k, rows] = [this.#k, this.#rows];
    const factor = k.let("factor", this.#formulas.factor(spread, rows));
    for (const { column, isInside, value } of this.#held) {
      k.when(isInside, () => {
        const rescaled = resultOf(this.#formulas, deviationOf(value, centre), factor, rows);
        rows.write(this.#start, column, rescaled, () => value);
      });
    }
  }
}

/** Combines a value from each thread of a team, through a shared array, and gives it to them all. */
type Across = (array: string, fold: Fold, own: Value) => Value;

function acrossTeam({ k, tiling: { team } }: Kernel, thread: Value, prefix: string = ""): Across {
  return (array, { combine }, own) => {
    if (team === 1) return k.let("combined", own);
    const slot = k.shared(prefix + array, own);
    const folded = (first: Value, end: number, step: number): Value => {
      const total = k.variable("combined", slot(first));
      k.loop("at", { from: step, to: end, by: step }, (at) =>
        k.assign(total, combine(total, slot(first.plus(at)))),
      );
      return total;
    };
    k.assign(slot(thread), own);
    k.barrier();
    if (team > secondRound) {
      k.when(thread.and(team - 1).below(secondRound), () =>
        k.assign(slot(thread), folded(thread, team, secondRound)),
      );
      k.barrier();
    }
    const leader = k.let("leader", thread.and(-team));
    return folded(leader, Math.min(team, secondRound), 1);
  };
}

interface Kernel {
  readonly k: Writer;
  readonly rows: RowAccess;
  readonly formulas: RowFormulas;
  readonly tiling: Tiling;
}

function openKernel(language: GpuLanguage, formulas: RowFormulas, tiling: Tiling): Kernel {
  const { vector: lanes, overlap } = tiling;
  const k = new Writer(language, { lanes, threads: threadsOf(tiling), overlap });
  return { k, rows: accessRows(k, tiling), formulas, tiling };
}

/** One launch, in which each row is one tile. */
export function emitHeld(language: GpuLanguage, formulas: RowFormulas, tiling: Tiling): KernelCode {
  const kernel = openKernel(language, formulas, tiling);
  const { k, rows } = kernel;
  const { team, vector } = tiling;
  const teams = threadsOf(tiling) / team;
  const launch = { groups: `ceil(rows / ${teams})`, when: "n > 0" };
  k.entry("rescaleRows", launch, ({ group, thread }) => {
    const row = k.let("row", group.times(teams).plus(thread.shiftedRight(Math.log2(team))));
    const tile = new Tile(kernel, row, k.let("first", thread.and(team - 1).times(vector)));
    tile.write(tile.statistics(rows.field("n"), acrossTeam(kernel, thread)));
  });
  return k.finish();
}

/** Two launches: one stores each tile's statistics, and the other merges those of its row. */
export function emitSplit(
  language: GpuLanguage,
  formulas: RowFormulas,
  tiling: Tiling,
): KernelCode {
  const kernel = openKernel(language, formulas, tiling);
  const { k, rows } = kernel;
  const length = tileLength(tiling);
  k.derive({ tiles: `ceil(n / ${length})` });
  const partials = k.scratch("partials", "f32", "max(256, 8 * rows * tiles)");
  const [n, tiles] = [k.size("n"), k.size("tiles")];
  const launch = { groups: "rows * tiles" };
  const countOf = (part: Value): Value => n.minus(part.times(length)).min(length).to("f32");

  function openTile(group: Value, thread: Value): { row: Value; part: Value; tile: Tile } {
    const row = k.let("row", group.over(tiles));
    const part = k.let("part", group.minus(row.times(tiles)));
    const first = k.let("first", part.times(length).plus(thread.times(tiling.vector)));
    return { row, part, tile: new Tile(kernel, row, first) };
  }

  k.entry("summariseTiles", launch, ({ group, thread }) => {
    const { part, tile } = openTile(group, thread);
    const { centre, spread } = tile.statistics(countOf(part), acrossTeam(kernel, thread, "tile_"));
    k.when(thread.equals(0), () => {
      if (centre) store(k, partials, group.times(2), centre);
      store(k, partials, group.times(2).plus(1), spread);
    });
  });

  k.entry("rescaleTiles", launch, ({ group, thread }) => {
    const { row, tile } = openTile(group, thread);
    const across = acrossTeam(kernel, thread, "row_");
    const stored = (part: Value, offset: number): Value =>
      load(k, partials, row.times(tiles).plus(part).times(2).plus(offset));
    const merged = (name: string, fold: Fold, item: (part: Value) => Value): Value => {
      const own = k.variable("own", fold.identity);
      k.loop("other", { from: thread, to: tiles, by: tiling.team }, (part) =>
        k.assign(own, fold.combine(own, item(part))),
      );
      return across(name, fold, own);
    };
    const fold = centreFold(formulas);
    const weight = (part: Value): Value | number =>
      fold === summing ? countOf(part).over(rows.field("n")) : 1;
    const centre = fold && merged("centres", fold, (part) => stored(part, 0).times(weight(part)));
    const spread = merged("spreads", summing, (part) => {
      if (!centre) return stored(part, 1);
      const shift = k.let("shift", stored(part, 0).minus(centre));
      return formulas.recentred({ spread: stored(part, 1), count: countOf(part), shift }, rows);
    });
    tile.write({ centre, spread });
  });
  return k.finish();
}
