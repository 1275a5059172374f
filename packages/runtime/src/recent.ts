/** A map that forgets entries which have gone unused while `generation` others were used. */
export class Recent<Value> {
  readonly #generation: number;
  #young = new Map<string, Value>();
  #old = new Map<string, Value>();

  constructor(generation: number) {
    this.#generation = generation;
  }

  get(key: string): Value | undefined {
    const young = this.#young.get(key);
    if (young) return young;
    const old = this.#old.get(key);
    return old && this.set(key, old);
  }

  set(key: string, value: Value): Value {
    if (this.#young.size >= this.#generation) [this.#young, this.#old] = [new Map(), this.#young];
    this.#young.set(key, value);
    return value;
  }

  clear(): void {
    this.#young.clear();
    this.#old.clear();
  }
}
