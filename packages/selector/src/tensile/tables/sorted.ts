import type { TableRow } from "../../library.js";

/** A table's key. Tensile's hold only numbers. */
export type Key = readonly number[];

export function keyAt(rows: readonly TableRow[], position: number): Key {
  return (rows[position] as TableRow).key as Key;
}

export function compareKeys(a: Key, b: Key): number {
  const at = a.findIndex((value, position) => value !== b[position]);
  return at < 0 ? 0 : (a[at] as number) - (b[at] as number);
}

/** The first position in a range that is not before what is sought; the range's end if all are. */
export function lowerBound(
  start: number,
  end: number,
  isBefore: (position: number) => boolean,
): number {
  let [low, high] = [start, end];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The first row whose key is at least this one. */
export function firstFrom(rows: readonly TableRow[], key: Key): number {
  return lowerBound(0, rows.length, (at) => compareKeys(keyAt(rows, at), key) < 0);
}
