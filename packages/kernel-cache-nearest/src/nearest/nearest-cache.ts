import type { Distance } from "./distance.js";
import { Heap, type Ranked } from "./heap.js";
import { PositionIndex } from "./position-index.js";

/** What a cache holds. */
export interface CacheEntry<Key, Value> {
  /** The entry's key. */
  readonly key: Key;
  /** What was added under it. */
  readonly value: Value;
}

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
  #entries: CacheEntry<Key, Value>[] = [];
  #index = new PositionIndex();

  /**
   * Takes any distance. For problems, {@link problemDistance} is the one to start with.
   * @param entries - What to start with, such as a cache that was saved as JSON and parsed again.
   */
  constructor(distance: Distance<Key>, entries: Iterable<CacheEntry<Key, Value>> = []) {
    if (typeof distance !== "function") throw new TypeError("a NearestCache needs a distance");
    this.#distance = distance;
    for (const entry of entries) {
      if (!("key" in Object(entry))) throw new TypeError("each entry must be { key, value }");
      this.add(entry.key, entry.value);
    }
  }

  /** How many entries it holds. */
  get size(): number {
    return this.#entries.length;
  }

  /** The entries, in the order of adding. */
  [Symbol.iterator](): Iterator<CacheEntry<Key, Value>> {
    return this.toJSON().values();
  }

  /** The entries as a list, so that `JSON.stringify(cache)` saves a cache of plain data. */
  toJSON(): CacheEntry<Key, Value>[] {
    return [...this.#entries];
  }

  /** Removes the entries under this key or an equal one, and says how many there were. */
  delete(key: Key): number {
    const isEqual = (other: Key): boolean =>
      this.#distance(key, other) === 0 && JSON.stringify(key) === JSON.stringify(other);
    return this.deleteWhere((_, other) => Object.is(key, other) || isEqual(other));
  }

  /** Removes the entries that a test picks, and counts them. Earlier queries still see them. */
  deleteWhere(isUnwanted: (value: Value, key: Key) => boolean): number {
    const kept = this.#entries.filter(({ key, value }) => !isUnwanted(value, key));
    const removed = this.size - kept.length;
    if (removed === 0) return 0;
    this.#entries = [];
    this.#index = new PositionIndex();
    for (const { key, value } of kept) this.add(key, value);
    return removed;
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
    const entries = this.#entries;
    const found: Neighbour<Key, Value>[] = [];
    const nearest = (rank = 0): Neighbour<Key, Value> | undefined => {
      if (!Number.isInteger(rank) || rank < 0) {
        throw new RangeError(`a rank is a whole number from 0, not ${rank}`);
      }
      while (found.length <= rank) {
        const next = ranked.next();
        if (next.done) break;
        const { order, distance } = next.value;
        const entry = entries[order];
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
