import { type BoxTree, buildBoxTree, distanceToBox, type Point } from "./box-tree.js";
import { coordinateDistance, labelDistance, type Position } from "./distance.js";
import { Heap, type Ranked } from "./heap.js";

/** The points that share a kind and all labels. */
interface Group {
  readonly example: Position;
  readonly points: Point[];
  /** Each tree holds the points from the end of the one before up to its own end. */
  readonly trees: { readonly start: number; readonly end: number; readonly root: BoxTree }[];
}

/** A point, or a box that may still hold one at this distance. */
interface Candidate extends Ranked {
  readonly tree: BoxTree | undefined;
  /** What the labels of its group cost. */
  readonly gap: number;
}

/**
 * Puts new points into a tree, with those of any tree that is not twice as large. A point is thus
 * rebuilt a logarithmic number of times, however adding and asking alternate.
 */
function absorbNewPoints({ points, trees }: Group): void {
  const end = points.length;
  let start = trees.at(-1)?.end ?? 0;
  if (start === end) return;
  for (let last = trees.at(-1); last; last = trees.at(-1)) {
    if (last.end - last.start >= 2 * (end - start)) break;
    start = last.start;
    trees.pop();
  }
  trees.push({ start, end, root: buildBoxTree(points.slice(start)) });
}

function* bestFirst(heap: Heap<Candidate>, coordinates: readonly number[]): Generator<Ranked> {
  for (let next = heap.pop(); next; next = heap.pop()) {
    const { tree, gap } = next;
    if (!tree) {
      yield next;
      continue;
    }
    for (const half of tree.halves) heap.push(boxCandidate(half, gap, coordinates));
    for (const point of tree.points) {
      const distance = gap + coordinateDistance(coordinates, point.coordinates);
      heap.push({ distance, order: point.order, tree: undefined, gap });
    }
  }
}

function boxCandidate(tree: BoxTree, gap: number, coordinates: readonly number[]): Candidate {
  // A box opens before a point at its distance is given out, or ties would come out of order.
  return { distance: gap + distanceToBox(coordinates, tree), order: -1, tree, gap };
}

/** Gives positions by increasing distance, looking at little more than those that are taken. */
export class PositionIndex {
  readonly #groups = new Map<string, Group>();

  add(position: Position, order: number): void {
    const { kind, labels, coordinates } = position;
    if (!coordinates.every(Number.isFinite)) {
      throw new RangeError(`a key's coordinates must be finite, but are ${coordinates.join(", ")}`);
    }
    const name = JSON.stringify([kind, labels]);
    const group = this.#groups.get(name) ?? { example: position, points: [], trees: [] };
    this.#groups.set(name, group);
    group.points.push({ coordinates, order });
  }

  /** Positions added after this call are left out. */
  rank(query: Position): Iterator<Ranked> {
    const heap = new Heap<Candidate>();
    for (const group of this.#groups.values()) {
      const gap = labelDistance(query, group.example);
      if (gap === Infinity) continue;
      absorbNewPoints(group);
      for (const { root } of group.trees) heap.push(boxCandidate(root, gap, query.coordinates));
    }
    return bestFirst(heap, query.coordinates);
  }
}
