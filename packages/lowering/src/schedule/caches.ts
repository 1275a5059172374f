import { symbol } from "@kernelpick/shape-inference";
import { denseStrides, type Extent, entry, product } from "../extents.js";
import type { Value } from "../graph/value.js";
import type { Cache } from "../plan.js";
import type { View } from "./lazy.js";

const capacityName = "cache capacity";

/** How many positions the caches have room for. */
export const capacity: Extent = symbol(capacityName);

/** The input that a value extends along its axis of tokens, if it does. */
function extendedInput(present: Value): Value<"stored"> | undefined {
  const joined =
    present.kind === "scatter" && present.reduction === "append" ? present.inputs.x : present;
  const axis = joined.shape.length - 2;
  if (joined.kind !== "concat" || joined.axis !== axis || axis < 1) return undefined;
  const past = entry(joined.inputs, 0);
  const isInput = past.kind === "stored" && past.storage.source?.kind === "input";
  return isInput && typeof past.shape[axis] === "object" ? past : undefined;
}

/** The outputs that can grow in place, and where both ends of each of them lie. */
export function findCaches(outputs: ReadonlyMap<string, Value>): {
  caches: Cache[];
  places: Map<Value, View>;
} {
  const caches: Cache[] = [];
  const places = new Map<Value, View>();
  const names = new Set<string>();
  for (const [name, present] of outputs) {
    const past = extendedInput(present);
    const source = past?.storage.source;
    if (!past || source?.kind !== "input" || names.has(source.name)) continue;
    names.add(source.name);
    const axis = past.shape.length - 2;
    const room = past.shape.with(axis, capacity);
    const storage = { type: past.type, length: product(room), source };
    const view = { storage, offset: 0, strides: denseStrides(room) };
    places.set(past, view).set(present, view);
    caches.push({
      past: { name: source.name, shape: past.shape, storage },
      present: { name, shape: present.shape, storage },
      axis,
      capacity: capacityName,
    });
  }
  return { caches, places };
}

const capacityStep = 256;

/**
 * A capacity that leaves a cache room to grow, and that changes seldom.
 *
 * @param length - The positions that the cache holds.
 * @example
 * ```js
 * import { ampleCapacity } from "@kernelpick/lowering";
 *
 * console.log(ampleCapacity(200)); // → 512
 * ```
 */
export function ampleCapacity(length: number): number {
  return capacityStep * Math.ceil((1.5 * length + 1) / capacityStep);
}
