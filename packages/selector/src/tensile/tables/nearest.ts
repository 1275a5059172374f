/**
 * Tensile scans a table upward from the problem's key and then downward, and a row takes over when
 * it is nearer, or as near and faster. That finds a nearest usable row, so only ties depend on the
 * scan. Here rows come nearest first, which shows every refusal that mattered and no other.
 */
import type { Library, Match, Matcher, MatchQuery, TableRow } from "../../library.js";
import { compareKeys, firstFrom, type Key, keyAt } from "./sorted.js";

interface Measure {
  distance(p: Key, q: Key): number;
  /** With it, a scan ends where this term of the first component reaches the best distance. */
  readonly stoppingTerm?: Term;
}

/** Rows that are equally near. */
type Group = [distance: number, rows: number[]];

type Term = (p: number, q: number) => number;

function sum(p: Key, q: Key, term: Term, start = 0): number {
  let total = start;
  for (let at = 0; at < p.length; at += 1) total += term(p[at] as number, q[at] as number);
  return total;
}

function separable(term: Term): Measure {
  return { distance: (p, q) => sum(p, q, term), stoppingTerm: term };
}

function shares(key: Key): Key {
  const total = key.reduce((a, b) => a + b, 0);
  return key.map((value) => value / total);
}

function surprise(share: number, other: number): number {
  return share === 0 ? 0 : share * Math.log(share / ((share + other) / 2));
}

function jensenShannon(p: Key, q: Key): number {
  const [a, b] = [shares(p), shares(q)];
  return sum(a, b, surprise) / 2 + sum(b, a, surprise) / 2;
}

const measures: Readonly<Record<string, Measure>> = {
  Euclidean: separable((p, q) => (p - q) * (p - q)),
  Manhattan: separable((p, q) => Math.abs(p - q)),
  Ratio: { distance: (p, q) => sum(p, q, (a, b) => (a === b ? 0 : Math.abs(Math.log(a / b))), 1) },
  // Tensile stops early here too, and so misses nearer rows.
  JSD: { distance: jensenShannon },
  Random: { distance: () => Math.random() },
};

/** The rows that are nearest for their solution, in groups of equal distance, the nearest first. */
function contenders(rows: readonly TableRow[], key: Key, measure: Measure): Group[] {
  const nearest = new Map<Library, { distance: number; rows: number[] }>();
  rows.forEach(({ library }, row) => {
    const distance = measure.distance(key, keyAt(rows, row));
    const known = nearest.get(library);
    if (distance < (known?.distance ?? Infinity)) nearest.set(library, { distance, rows: [row] });
    else if (distance === known?.distance) known.rows.push(row);
  });
  const groups = new Map<number, number[]>();
  for (const { distance, rows: tied } of nearest.values()) {
    const group = groups.get(distance) ?? [];
    for (const row of tied) group.push(row);
    groups.set(distance, group);
  }
  return [...groups].sort(([a], [b]) => a - b);
}

/** The one that the scan would keep, among usable rows at the least distance. */
function breakTie(query: MatchQuery, tied: number[], distance: number, term?: Term): number[] {
  const { rows } = query;
  const key = query.key as Key;
  const start = firstFrom(rows, key);
  const turn = (row: number): number => (row >= start ? row : 2 * rows.length - row);
  const speed = (row: number): number => rows[row]?.speed ?? 0;
  const isReached = (row: number): boolean => {
    const other = keyAt(rows, row);
    if (!term || compareKeys(key, other) === 0) return true;
    return term(key[0] as number, other[0] as number) < distance;
  };
  const [first, ...later] = tied.sort((a, b) => turn(a) - turn(b)).filter(query.isUsable);
  if (first === undefined) return [];
  return [later.filter(isReached).reduce((a, b) => (speed(b) > speed(a) ? b : a), first)];
}

/** The nearest rows of all. It looks only as far from the key as the first component allows. */
function closest(rows: readonly TableRow[], key: Key, term: Term): Group {
  const start = firstFrom(rows, key);
  let [least, tied]: Group = [Infinity, []];
  for (const step of [1, -1]) {
    for (let row = step > 0 ? start : start - 1; row >= 0 && row < rows.length; row += step) {
      const other = keyAt(rows, row);
      if (term(key[0] as number, other[0] as number) > least) break;
      const distance = sum(key, other, term);
      if (distance < least) [least, tied] = [distance, [row]];
      else if (distance === least) tied.push(row);
    }
  }
  return [least, tied];
}

/** The closest rows are usually usable, which saves a pass over the whole table. */
function* nearestFirst({ rows, key }: MatchQuery, measure: Measure): Generator<Group> {
  const term = measure.stoppingTerm;
  if (term) yield closest(rows, key as Key, term);
  yield* contenders(rows, key as Key, measure).slice(term ? 1 : 0);
}

function nearestBy(name: string, measure: Measure): Matcher {
  return {
    name,
    *match(query: MatchQuery): Iterable<Match> {
      for (const [distance, tied] of nearestFirst(query, measure)) {
        const kept = tied.length > 1 ? breakTie(query, tied, distance, measure.stoppingTerm) : tied;
        for (const row of kept) yield { row, distance };
      }
    },
  };
}

export const nearestMatchers: Readonly<Record<string, Matcher>> = Object.fromEntries(
  Object.entries(measures).map(([name, measure]) => [name, nearestBy(name, measure)]),
);
