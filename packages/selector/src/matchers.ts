import type { FieldValue } from "@kernelpick/problem-key";
import type { Match, Matcher, MatcherName, MatchQuery, TableRow } from "./library.js";

/** How far a row's key is from the problem's. NaN means that the row never matches. */
export type Distance = (problem: readonly number[], row: readonly number[]) => number;

/**
 * Takes a table's rows nearest first; of equally near ones the faster, and then the earlier.
 *
 * @param name - What explanations call the distance.
 * @param distance - How far a row's key lies from the problem's.
 * @example
 * ```js
 * import { always } from "@kernelpick/predicates";
 * import { gemm } from "@kernelpick/problem-key";
 * import { createSelector, nearestMatcher, select } from "@kernelpick/selector";
 *
 * const selector = createSelector({
 *   kernels: ["small", "large"].map((name) => ({ name, predicate: always })),
 *   library: {
 *     kind: "table",
 *     features: ["n"],
 *     match: nearestMatcher("octaves", ([n], [row]) => Math.abs(Math.log2(n / row))),
 *     rows: [64, 4096].map((n, kernel) => ({ key: [n], library: { kind: "single", kernel } })),
 *   },
 * });
 * console.log(select(selector, gemm({ m: 8, n: 1000, k: 8 })).kernel?.name); // → large
 * ```
 */
export function nearestMatcher(name: string, distance: Distance): Matcher {
  return {
    name,
    match({ rows, key }: MatchQuery): Match[] {
      const query = key.map(Number);
      const speed = ({ row }: Match): number => rows[row]?.speed ?? 0;
      return rows
        .map((row, at) => ({ row: at, distance: distance(query, row.key.map(Number)) }))
        .filter((match) => !Number.isNaN(match.distance))
        .sort((a, b) => a.distance - b.distance || speed(b) - speed(a));
    },
  };
}

function summing(term: (p: number, q: number) => number, start = 0): Distance {
  return (problem, row) => problem.reduce((sum, p, at) => sum + term(p, row[at] as number), start);
}

const indexes = new WeakMap<readonly TableRow[], Map<string, Match[]>>();

function keyText(key: readonly FieldValue[]): string {
  return JSON.stringify(key);
}

function indexOf(rows: readonly TableRow[]): Map<string, Match[]> {
  let index = indexes.get(rows);
  if (index) return index;
  index = new Map();
  for (const [row, { key }] of rows.entries()) {
    const matches = index.get(keyText(key)) ?? [];
    matches.push({ row, distance: 0 });
    index.set(keyText(key), matches);
  }
  for (const matches of index.values()) {
    matches.sort((a, b) => (rows[b.row]?.speed ?? 0) - (rows[a.row]?.speed ?? 0));
  }
  indexes.set(rows, index);
  return index;
}

export const matchers: Readonly<Record<MatcherName, Matcher>> = {
  exact: { name: "exact", match: ({ rows, key }) => indexOf(rows).get(keyText(key)) ?? [] },
  euclidean: nearestMatcher(
    "euclidean",
    summing((p, q) => (p - q) ** 2),
  ),
  manhattan: nearestMatcher(
    "manhattan",
    summing((p, q) => Math.abs(p - q)),
  ),
  ratio: nearestMatcher(
    "ratio",
    summing((p, q) => (p === q ? 0 : Math.abs(Math.log(p / q))), 1),
  ),
};
