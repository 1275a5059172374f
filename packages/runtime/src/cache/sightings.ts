import type { Key } from "./key.js";

const hashesKept = 8192;

/** Tells the keys that come again from those that come once, and holds nothing that they name. */
export class Sightings {
  readonly #hashes = new Set<number>();

  /** Notes a key, and says whether it has probably been seen of late. */
  note({ hash }: Key): boolean {
    if (this.#hashes.has(hash)) return true;
    if (this.#hashes.size >= hashesKept) this.#hashes.clear();
    this.#hashes.add(hash);
    return false;
  }
}
