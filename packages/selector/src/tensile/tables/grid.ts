/**
 * A grid table rounds up. Its rows of one M make a line, and a line's rows of one N make a cell.
 * Keys are (M, N, K), or (M, N, batch, K) in TensileLite.
 */
import type { Library, Match, Matcher, MatchQuery, TableRow } from "../../library.js";
import { type Key, keyAt, lowerBound } from "./sorted.js";

type Span = readonly [start: number, end: number];
type Sizes = readonly [m: number, n: number, batch: number, k: number];

function sizesOf(key: Key): Sizes {
  return (key.length === 4 ? key : [key[0], key[1], 1, key[2]]) as Sizes;
}

function foldBatch([m, n, batch, k]: Sizes): Sizes {
  return m > n ? [m * batch, n, 1, k] : [m, n * batch, 1, k];
}

function scoreInCell([, , , k]: Sizes, [, , rowBatch, rowK]: Sizes): number {
  const depth = rowK === k ? 0 : Math.abs(rowK - k) / (rowK + 8 * k);
  return depth + Math.abs(rowBatch - 1) / (rowBatch + 8);
}

const largeSize = 32_768;

/** Is reported as part of the distance, and decides nothing. */
function scoreOfCell([m, n]: Sizes, [rowM, rowN]: Sizes): number {
  const along = (size: number, side: number): number =>
    size > largeSize ? 1 : Math.ceil(size / side);
  const steps = along(m, rowM) * along(n, rowN);
  const score =
    Math.max(m, n) > largeSize
      ? 10_000 * steps * Math.hypot(m - rowM, n - rowN)
      : (100 * steps) / ((m * n) / (steps * rowM * rowN)) ** 2;
  return Number.isFinite(score) ? Math.round(score) : 0;
}

/** The runs of rows that share a size: from the least that is at least `from`, or else the last. */
function* runsFrom(
  rows: readonly TableRow[],
  [start, end]: Span,
  axis: number,
  from: number,
): Generator<Span> {
  if (start === end) return;
  const size = (row: number): number => keyAt(rows, row)[axis] as number;
  const least = Math.min(from, size(end - 1));
  for (let at = lowerBound(start, end, (row) => size(row) < least); at < end; ) {
    const shared = size(at);
    const next = lowerBound(at, end, (row) => size(row) <= shared);
    yield [at, next];
    at = next;
  }
}

/** One search of a grid. */
class GridSearch {
  private readonly rows: readonly TableRow[];
  private readonly sizes: Sizes;
  private readonly verdicts = new Map<Library | undefined, boolean>();
  private readonly visited = new Set<number>();

  constructor(private readonly query: MatchQuery) {
    this.rows = query.rows;
    this.sizes = foldBatch(sizesOf(query.key as Key));
  }

  /** A triangle of cells first, so that a ranking spreads over both sizes; then all the others. */
  *matches(): Generator<Match> {
    let side = Math.ceil((Math.sqrt(8 * this.query.wanted + 1) - 1) / 2);
    const lines: Iterator<number>[] = [];
    for (const line of runsFrom(this.rows, [0, this.rows.length], 0, this.sizes[0])) {
      const winners = this.cellWinners(line);
      lines.push(winners);
      yield* this.take(winners, side);
      side -= 1;
      if (side > 0) continue;
      for (const begun of lines.splice(0)) yield* this.take(begun, Infinity);
    }
    for (const begun of lines) yield* this.take(begun, Infinity);
    for (const wasVisited of [false, true]) {
      for (let row = this.rows.length - 1; row >= 0; row -= 1) {
        if (this.visited.has(row) === wasVisited && this.isUsable(row)) yield this.matchOf(row);
      }
    }
  }

  private *take(winners: Iterator<number>, count: number): Generator<Match> {
    for (let taken = 0; taken < count; taken += 1) {
      const { done, value } = winners.next();
      if (done) return;
      yield this.matchOf(value);
    }
  }

  private *cellWinners(line: Span): Generator<number> {
    for (const [start, end] of runsFrom(this.rows, line, 1, this.sizes[1])) {
      const cell = Array.from({ length: end - start }, (_, offset) => start + offset);
      for (const row of cell) this.visited.add(row);
      const winner = cell
        .sort((a, b) => this.score(a) - this.score(b))
        .find((row) => this.isUsable(row));
      if (winner !== undefined) yield winner;
    }
  }

  private score(row: number): number {
    return scoreInCell(this.sizes, sizesOf(keyAt(this.rows, row)));
  }

  private matchOf(row: number): Match {
    const cell = scoreOfCell(this.sizes, sizesOf(keyAt(this.rows, row)));
    return { row, distance: cell + this.score(row) };
  }

  /** Asks once for each solution, so that an explanation has each refusal once. */
  private isUsable(row: number): boolean {
    const library = this.rows[row]?.library;
    const verdict = this.verdicts.get(library) ?? this.query.isUsable(row);
    this.verdicts.set(library, verdict);
    return verdict;
  }
}

export const gridMatcher: Matcher = {
  name: "GridBased",
  *match(query: MatchQuery): Iterable<Match> {
    const offered = new Set<Library | undefined>();
    for (const match of new GridSearch(query).matches()) {
      const library = query.rows[match.row]?.library;
      if (!offered.has(library)) yield match;
      offered.add(library);
    }
  },
};
