/** An entry's coordinates, and its place in the order of adding. */
export interface Point {
  readonly coordinates: readonly number[];
  readonly order: number;
}

/** A k-d tree whose nodes know the box around their points. It never changes once built. */
export interface BoxTree {
  readonly low: readonly number[];
  readonly high: readonly number[];
  /** Two halves, or none in a leaf. */
  readonly halves: readonly BoxTree[];
  /** Empty unless this is a leaf. */
  readonly points: readonly Point[];
}

const leafSize = 8;

/** Halves the points along their widest axis, again and again. There must be at least one. */
export function buildBoxTree(points: readonly Point[]): BoxTree {
  const low = [...(points[0] as Point).coordinates];
  const high = [...low];
  for (const { coordinates } of points) {
    for (let axis = 0; axis < low.length; axis++) {
      low[axis] = Math.min(low[axis] as number, coordinates[axis] as number);
      high[axis] = Math.max(high[axis] as number, coordinates[axis] as number);
    }
  }
  if (points.length <= leafSize || low.length === 0) return { low, high, halves: [], points };

  const widths = high.map((value, axis) => value - (low[axis] as number));
  const axis = widths.indexOf(Math.max(...widths));
  const sorted = points.toSorted(
    (first, second) => (first.coordinates[axis] as number) - (second.coordinates[axis] as number),
  );
  const middle = sorted.length >> 1;
  const halves = [buildBoxTree(sorted.slice(0, middle)), buildBoxTree(sorted.slice(middle))];
  return { low, high, halves, points: [] };
}

/**
 * No point of the tree is nearer than this. Rounding cannot break that, since the terms are
 * added in the same order as for a point, and none is greater.
 */
export function distanceToBox(coordinates: readonly number[], { low, high }: BoxTree): number {
  let sum = 0;
  for (let axis = 0; axis < coordinates.length; axis++) {
    const value = coordinates[axis] as number;
    const below = (low[axis] as number) - value;
    const above = value - (high[axis] as number);
    if (below > 0) sum += below;
    else if (above > 0) sum += above;
  }
  return sum;
}
