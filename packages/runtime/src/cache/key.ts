const double = new Float64Array(1);
const halves = new Int32Array(double.buffer);

/**
 * A list of values and its hash. One key is filled again for each search, as building a text, or
 * even a new list, would take as long as a dispatch.
 */
export class Key {
  hash = 0;
  readonly #parts: unknown[] = [];
  #length = 0;

  restart(): this {
    this.hash = 0;
    this.#length = 0;
    return this;
  }

  /** Objects count by their identity. */
  add(part: unknown): this {
    this.#parts[this.#length++] = part;
    const mixed = Math.imul(this.hash + hashOf(part) + 1, 0x9e3779b1);
    // A map is quickest with the integers that an engine stores unboxed.
    this.hash = (mixed ^ (mixed >>> 15)) >> 1;
    return this;
  }

  equals(parts: readonly unknown[]): boolean {
    if (parts.length !== this.#length) return false;
    for (let at = 0; at < parts.length; at++) if (parts[at] !== this.#parts[at]) return false;
    return true;
  }

  toArray(): unknown[] {
    return this.#parts.slice(0, this.#length);
  }
}

function hashOf(part: unknown): number {
  // The names and values of fields all differ in their length or at an end.
  if (typeof part === "string") {
    return (part.length << 16) ^ (part.charCodeAt(0) << 8) ^ part.charCodeAt(part.length - 1);
  }
  if (typeof part === "object" && part !== null) return identify(part);
  if (typeof part !== "number") return part ? 1 : 0;
  if (part === (part | 0)) return part;
  double[0] = part;
  return (halves[0] as number) ^ (halves[1] as number);
}

const identities = new WeakMap<object, number>();
let identified = 0;

function identify(memory: object): number {
  const known = identities.get(memory);
  if (known === undefined) identities.set(memory, ++identified);
  return known ?? identified;
}
