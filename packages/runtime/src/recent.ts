/** A map that forgets entries which have gone unused while `generation` others were used. */
export class Recent<Key, Value> {
  readonly #generation: number;
  #young = new Map<Key, Value>();
  #old = new Map<Key, Value>();

  constructor(generation: number) {
    this.#generation = generation;
  }

  get(key: Key): Value | undefined {
    const young = this.#young.get(key);
    if (young) return young;
    const old = this.#old.get(key);
    return old && this.set(key, old);
  }

  set(key: Key, value: Value): Value {
    if (this.#young.size >= this.#generation) [this.#young, this.#old] = [new Map(), this.#young];
    this.#young.set(key, value);
    return value;
  }

  clear(): void {
    this.#young.clear();
    this.#old.clear();
  }
}
