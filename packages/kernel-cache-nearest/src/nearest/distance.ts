/** Where a key lies, in a form that {@link NearestCache} can index. */
export interface Position {
  /** Keys of different kinds are infinitely far apart. One kind has one length for each list. */
  readonly kind: string;
  /** Each label that differs adds 2 to the distance. */
  readonly labels: readonly string[];
  /** Finite numbers. Each adds its absolute difference to the distance. */
  readonly coordinates: readonly number[];
}

/** How far an entry's key is from a query. At `Infinity` or `NaN` the entry is never an answer. */
export interface Distance<Key> {
  (query: Key, key: Key): number;
  /** Set by {@link positionalDistance}. Without it, a query measures every entry. */
  readonly locate?: (key: Key) => Position;
}

const labelCost = 2;

/** The part of a distance that does not depend on coordinates. */
export function labelDistance(first: Position, second: Position): number {
  if (first.kind !== second.kind) return Infinity;
  let sum = 0;
  for (let index = 0; index < first.labels.length; index++) {
    if (first.labels[index] !== second.labels[index]) sum += labelCost;
  }
  return sum;
}

export function coordinateDistance(first: readonly number[], second: readonly number[]): number {
  let sum = 0;
  for (let axis = 0; axis < first.length; axis++) {
    sum += Math.abs((first[axis] as number) - (second[axis] as number));
  }
  return sum;
}

/**
 * Makes a distance from positions. It is a metric, and a cache answers from an index under it.
 *
 * @param locate - Gives a key's position: its kind, its labels and its coordinates.
 * @example
 * ```js
 * import { positionalDistance } from "@kernelpick/kernel-cache-nearest";
 *
 * const distance = positionalDistance((length) => ({
 *   kind: "length",
 *   labels: [],
 *   coordinates: [Math.log2(Number(length))],
 * }));
 * console.log(distance(256, 1024)); // → 2
 * ```
 */
export function positionalDistance<Key>(locate: (key: Key) => Position): Distance<Key> {
  function distance(query: Key, key: Key): number {
    const [from, to] = [locate(query), locate(key)];
    const gap = labelDistance(from, to);
    return gap === Infinity ? gap : gap + coordinateDistance(from.coordinates, to.coordinates);
  }
  return Object.assign(distance, { locate });
}
