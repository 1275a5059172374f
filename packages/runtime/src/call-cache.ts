import { type Given, isSlice } from "./operations/operation.js";
import { Recent } from "./recent.js";

/** A call as it was made. The caller may change its own objects afterwards. */
export interface CallKey {
  readonly method: string;
  readonly hash: number;
  /** The name, the value or memory, and the offset of each field in turn. */
  readonly parts: readonly unknown[];
}

interface Entry<Value> extends CallKey {
  readonly value: Value;
  /** An earlier entry with the same hash. */
  readonly next: Entry<Value> | undefined;
  /** The call that last came after this one. */
  successor: Entry<Value> | undefined;
}

/** More than the distinct calls in one step of a large model. */
const callsKept = 2048;

/**
 * Finds recent calls by their fields and memory. A search allocates nothing: building a key of
 * text, or even a list, would take as long as the dispatch itself.
 */
export class CallCache<Value> {
  readonly #entries = new Recent<number, Entry<Value>>(callsKept);
  #latest: Entry<Value> | undefined;

  get(method: string, call: Given): Value | undefined {
    // A model makes the same calls in the same order, step after step, so most need no hash.
    const expected = this.#latest?.successor;
    const isExpected = expected && matches(expected, method, call);
    const entry = isExpected ? expected : this.#search(method, call);
    if (entry && this.#latest) this.#latest.successor = entry;
    this.#latest = entry;
    return entry?.value;
  }

  set({ method, hash, parts }: CallKey, value: Value): void {
    const next = this.#entries.get(hash);
    this.#entries.set(hash, { method, hash, parts, value, next, successor: undefined });
  }

  clear(): void {
    this.#entries.clear();
    this.#latest = undefined;
  }

  #search(method: string, call: Given): Entry<Value> | undefined {
    let entry = this.#entries.get(hashOf(call));
    while (entry && !matches(entry, method, call)) entry = entry.next;
    return entry;
  }
}

export function keyOf(method: string, call: Given): CallKey {
  const parts: unknown[] = [];
  for (const field in call) {
    if (field === "encoder") continue;
    const value = call[field];
    if (isSlice(value)) parts.push(field, value.data, value.offset);
    else parts.push(field, value, 0);
  }
  return { method, hash: hashOf(call), parts };
}

function matches(key: CallKey, method: string, call: Given): boolean {
  const { parts } = key;
  let position = 0;
  for (const field in call) {
    if (field === "encoder") continue;
    const value = call[field];
    const isSame = isSlice(value)
      ? parts[position + 1] === value.data && parts[position + 2] === value.offset
      : parts[position + 1] === value && parts[position + 2] === 0;
    if (!isSame || parts[position] !== field) return false;
    position += 3;
  }
  return position === parts.length && key.method === method;
}

function hashOf(call: Given): number {
  let hash = 0;
  for (const field in call) {
    if (field === "encoder") continue;
    const value = call[field];
    hash = isSlice(value) ? mix(mix(hash, value.data), value.offset) : mix(hash, value);
  }
  // A map is quickest with the integers that an engine stores unboxed.
  return hash >> 2;
}

const double = new Float64Array(1);
const halves = new Int32Array(double.buffer);

/** Words and flags are left out, as calls that differ in those alone are few. */
function mix(hash: number, part: unknown): number {
  if (typeof part === "number") double[0] = part;
  else if (typeof part === "object" && part !== null) double[0] = identify(part);
  else return hash;
  const mixed = Math.imul(hash ^ (halves[0] as number) ^ (halves[1] as number), 0x9e3779b1);
  return mixed ^ (mixed >>> 15);
}

const identities = new WeakMap<object, number>();
let identified = 0;

function identify(memory: object): number {
  const known = identities.get(memory);
  if (known === undefined) identities.set(memory, ++identified);
  return known ?? identified;
}
