import type { Library, Match, Matcher, MatchQuery, TableLibrary, TableRow } from "../../library.js";
import { gridMatcher } from "./grid.js";
import { nearestMatchers } from "./nearest.js";
import { rangeMatcher } from "./range.js";
import { compareKeys, firstFrom, type Key, keyAt } from "./sorted.js";

/** Only the first row of a key is asked, even if its solution turns out to be unusable. */
const equalityMatcher: Matcher = {
  name: "Equality",
  match({ rows, key }: MatchQuery): Match[] {
    const row = firstFrom(rows, key as Key);
    const isFound = row < rows.length && compareKeys(keyAt(rows, row), key as Key) === 0;
    return isFound ? [{ row, distance: 0 }] : [];
  },
};

export const distances: Readonly<Record<string, Matcher>> = {
  ...nearestMatchers,
  Equality: equalityMatcher,
  GridBased: gridMatcher,
};

/** What a file may declare. A table of ranges has keys of its own, so no distance can replace it. */
export const tableKinds: Readonly<Record<string, Matcher>> = { ...distances, Range: rangeMatcher };

/** Sorts rows by key and then by falling speed, which the matchers rely on. */
export function matchingTable(
  features: readonly string[],
  match: Matcher,
  rows: readonly TableRow[],
): TableLibrary {
  const sorted = rows.toSorted(
    (a, b) => compareKeys(a.key as Key, b.key as Key) || (b.speed ?? 0) - (a.speed ?? 0),
  );
  const table = { kind: "table", features, match, rows: sorted } as const;
  return match === gridMatcher ? table : { ...table, limit: 1 };
}

/** Solutions that are never chosen, and appear only when all are listed. */
export function freeSizeTable(offers: readonly Library[]): TableLibrary {
  return {
    kind: "table",
    features: [],
    match: { name: "FreeSize", match: () => [] },
    rows: offers.map((library) => ({ key: [], library })),
  };
}
