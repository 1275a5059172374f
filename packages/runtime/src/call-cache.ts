import { type Given, isSlice } from "./operations/operation.js";
import { Recent } from "./recent.js";

/** A call's fields and memory, in a flat list that outlasts changes to the caller's objects. */
export type CallKey = readonly unknown[];

/** More than the distinct calls in one step of a large model. */
const callsKept = 2048;

export function keyOf(method: string, call: Given): CallKey {
  const key: unknown[] = [method];
  for (const field in call) {
    if (field === "encoder") continue;
    const value = call[field];
    if (isSlice(value)) key.push(field, value.data, value.offset);
    else key.push(field, value, 0);
  }
  return key;
}

/** Finds recent calls by a hash, since a key of text would take longer than the dispatch. */
export class CallCache<Value> {
  readonly #buckets = new Recent<number, { key: CallKey; value: Value }[]>(callsKept);

  get(key: CallKey): Value | undefined {
    return this.#buckets.get(hashOf(key))?.find((entry) => areEqual(entry.key, key))?.value;
  }

  set(key: CallKey, value: Value): void {
    const hash = hashOf(key);
    const others = this.#buckets.get(hash)?.filter((entry) => !areEqual(entry.key, key)) ?? [];
    this.#buckets.set(hash, [...others, { key, value }]);
  }

  clear(): void {
    this.#buckets.clear();
  }
}

function areEqual(one: CallKey, other: CallKey): boolean {
  return one.length === other.length && one.every((part, position) => part === other[position]);
}

const double = new Float64Array(1);
const halves = new Int32Array(double.buffer);
const identities = new WeakMap<object, number>();
let identified = 0;

function identify(memory: object): number {
  const known = identities.get(memory);
  if (known === undefined) identities.set(memory, ++identified);
  return known ?? identified;
}

/** Words and flags are left out, as calls that differ in those alone are few. */
function hashOf(key: CallKey): number {
  let hash = 0;
  for (const part of key) {
    if (typeof part === "number") double[0] = part;
    else if (typeof part === "object" && part !== null) double[0] = identify(part);
    else continue;
    hash = Math.imul(hash ^ (halves[0] as number) ^ (halves[1] as number), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  // A map is quickest with the integers that an engine stores unboxed.
  return hash >> 2;
}
