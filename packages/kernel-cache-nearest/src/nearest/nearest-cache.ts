import type { Distance } from "./distance.js";
import { Heap, type Ranked } from "./heap.js";
import { PositionIndex } from "./position-index.js";

/** An entry, as seen from a query. */
export interface Neighbour<Key, Value> {
  /** The entry's key. */
  readonly key: Key;
  /** What was added under it. */
  readonly value: Value;
  /** `distance(query, key)`. */
  readonly distance: number;
}

/**
 * The eligible entries by increasing distance, ties in the order of adding. Ranks start at 0.
 * Entries are found as they are asked for, and those added after the query are left out.
 */
export interface Neighbours<Key, Value> extends Iterable<Neighbour<Key, Value>> {
  /** The entry at this rank (0 unless given), or `undefined` when there are too few. */
  nearest(rank?: number): Neighbour<Key, Value> | undefined;
  /** Whether more than `rank` (0 unless given) entries lie strictly below the threshold. */
  isWithin(threshold: number, rank?: number): boolean;
}

/** Values by key, which answers with the nearest ones that a query can use. */
export class NearestCache<Key, Value> {
  readonly #distance: Distance<Key>;
  readonly #entries: { readonly key: Key; readonly value: Value }[] = [];
  readonly #index = new PositionIndex();

  /** Takes any distance. For problems, {@link problemDistance} is the one to start with. */
  constructor(distance: Distance<Key>) {
    this.#distance = distance;
  }

  /** How many entries were added. */
  get size(): number {
    return this.#entries.length;
  }

  /** Adds an entry. Several may share a key. */
  add(key: Key, value: Value): void {
    const { locate } = this.#distance;
    if (locate) this.#index.add(locate(key), this.size);
    this.#entries.push({ key, value });
  }

  /** Ranks the entries around a key. `isEligible` sees each at most once, nearest first. */
  query(
    key: Key,
    isEligible: (value: Value, key: Key) => boolean = () => true,
  ): Neighbours<Key, Value> {
    const { locate } = this.#distance;
    const ranked = locate ? this.#index.rank(locate(key)) : this.#scan(key);
    const found: Neighbour<Key, Value>[] = [];
    const nearest = (rank = 0): Neighbour<Key, Value> | undefined => {
      if (!Number.isInteger(rank) || rank < 0) {
        throw new RangeError(`a rank is a whole number from 0, not ${rank}`);
      }
      while (found.length <= rank) {
        const next = ranked.next();
        if (next.done) break;
        const { order, distance } = next.value;
        const entry = this.#entries[order];
        if (entry && isEligible(entry.value, entry.key)) {
          found.push({ key: entry.key, value: entry.value, distance });
        }
      }
      return found[rank];
    };
    return {
      nearest,
      isWithin: (threshold, rank) => (nearest(rank)?.distance ?? Infinity) < threshold,
      *[Symbol.iterator](): Iterator<Neighbour<Key, Value>> {
        for (let rank = 0, next = nearest(); next; next = nearest(++rank)) yield next;
      },
    };
  }

  #scan(query: Key): Iterator<Ranked> {
    const heap = new Heap<Ranked>();
    for (const [order, { key }] of this.#entries.entries()) {
      const distance = this.#distance(query, key);
      if (distance < Number.MAX_VALUE) heap.push({ distance, order });
    }
    return {
      next(): IteratorResult<Ranked> {
        const value = heap.pop();
        return value ? { value } : { done: true, value };
      },
    };
  }
}
