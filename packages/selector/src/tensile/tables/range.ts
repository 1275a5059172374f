import type { Match, Matcher, MatchQuery } from "../../library.js";
import { sizeNames } from "../rules/conditions.js";
import type { Key } from "./sorted.js";

/** A `Range` table's key holds the least and the greatest of each size. */
export const rangeFeatures: readonly string[] = sizeNames.flatMap((name) => [name, name]);

const unbounded = -1;

function covers(bounds: Key, sizes: Key): boolean {
  return bounds.every((bound, at) => {
    const size = sizes[at] as number;
    return bound === unbounded || (at % 2 === 0 ? size >= bound : size <= bound);
  });
}

/** Only the first row that covers the sizes is asked, even if its solution is unusable. */
export const rangeMatcher: Matcher = {
  name: "Range",
  match({ rows, key }: MatchQuery): Match[] {
    const row = rows.findIndex((each) => covers(each.key as Key, key as Key));
    return row < 0 ? [] : [{ row, distance: 0 }];
  },
};
