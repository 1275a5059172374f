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
}

/** More than the distinct calls in one step of a large model. */
const callsKept = 2048;

/**
 * Finds recent calls by their fields and memory. A search allocates nothing: building a key of
 * text, or even a list, would take as long as the dispatch itself.
 */
export class CallCache<Value> {
  readonly #entries = new Recent<number, Entry<Value>>(callsKept);

  get(method: string, call: Given): Value | undefined {
    for (let entry = this.#entries.get(hashOf(call)); entry; entry = entry.next) {
      if (entry.method === method && matches(call, entry.parts)) return entry.value;
    }
    return undefined;
  }

  set({ method, hash, parts }: CallKey, value: Value): void {
    this.#entries.set(hash, { method, hash, parts, value, next: this.#entries.get(hash) });
  }

  clear(): void {
    this.#entries.clear();
  }
}

export function keyOf(method: string, call: Given): CallKey {
  const parts: unknown[] = [];
  for (const field in call) {
    if (field !== "encoder") parts.push(field, contentOf(call[field]), offsetOf(call[field]));
  }
  return { method, hash: hashOf(call), parts };
}

function matches(call: Given, parts: CallKey["parts"]): boolean {
  let position = 0;
  for (const field in call) {
    if (field === "encoder") continue;
    const value = call[field];
    if (parts[position++] !== field || parts[position++] !== contentOf(value)) return false;
    if (parts[position++] !== offsetOf(value)) return false;
  }
  return position === parts.length;
}

function contentOf(value: unknown): unknown {
  return isSlice(value) ? value.data : value;
}

function offsetOf(value: unknown): unknown {
  return isSlice(value) ? value.offset : 0;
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
