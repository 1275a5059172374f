import type { Given } from "./operations/operation.js";

const identities = new WeakMap<object, string>();
let identified = 0;

function identify(value: unknown): string {
  if (typeof value !== "object" || value === null) return `=${String(value)}`;
  let identity = identities.get(value);
  if (identity === undefined) {
    identity = `#${identified++}`;
    identities.set(value, identity);
  }
  return identity;
}

/** Equal for calls with the same fields on the same memory. It is most of a repeated call's cost. */
export function callKey(method: string, call: Given): string {
  let key = method;
  for (const field in call) {
    if (field === "encoder") continue;
    const value = call[field];
    key += `,${field}${isSlice(value) ? `${identify(value.data)}+${value.offset}` : identify(value)}`;
  }
  return key;
}

export function isSlice(value: unknown): value is { data: unknown; offset?: unknown } {
  return typeof value === "object" && value !== null && "data" in value;
}
