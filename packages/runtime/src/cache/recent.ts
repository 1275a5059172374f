import type { Key } from "./key.js";

interface Entry<Value> {
  readonly parts: readonly unknown[];
  readonly value: Value;
}

/** More than the distinct calls in one step of a large model. */
const generation = 2048;

/**
 * A map that forgets an entry once it has gone unused while a generation of others were used. Of
 * two keys with one hash, it keeps the later.
 */
export class Recent<Value> {
  #young = new Map<number, Entry<Value>>();
  #old = new Map<number, Entry<Value>>();

  get(key: Key): Value | undefined {
    const young = this.#young.get(key.hash);
    const entry = young ?? this.#old.get(key.hash);
    if (!entry || !key.equals(entry.parts)) return undefined;
    if (!young) this.#keep(key.hash, entry);
    return entry.value;
  }

  set(key: Key, value: Value): Value {
    this.#keep(key.hash, { parts: key.toArray(), value });
    return value;
  }

  clear(): void {
    this.#young.clear();
    this.#old.clear();
  }

  #keep(hash: number, entry: Entry<Value>): void {
    if (this.#young.size >= generation) [this.#young, this.#old] = [new Map(), this.#young];
    this.#young.set(hash, entry);
  }
}
