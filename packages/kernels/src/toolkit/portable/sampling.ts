/** Reading an axis between its elements, and beyond its ends. */
import { modulo, polynomial } from "./arithmetic.js";
import { constant, select, type Value } from "./value.js";
import type { Writer } from "./writer.js";

/** What lies beyond an end: that element, a mirror image with or without it, or the other end. */
export type Edge = "edge" | "symmetric" | "reflect" | "wrap";

/** The element that a coordinate stands for, on an axis that is not empty. */
export function inside(k: Writer, edge: Edge, coordinate: Value, extent: Value): Value {
  if (edge === "edge") return coordinate.clamp(0, extent.minus(1));
  if (edge === "wrap") return modulo(k, coordinate, extent);
  const turn = k.let("turn", extent.times(2).minus(edge === "reflect" ? 2 : 1));
  const period = k.let("period", edge === "reflect" ? turn.max(1) : turn.plus(1));
  const phase = k.let("phase", modulo(k, coordinate, period));
  return phase.min(turn.minus(phase));
}

export type Filter = "linear" | "cubic";

/** The distance from which a filter is 0. */
export const filterReach: Readonly<Record<Filter, number>> = { linear: 1, cubic: 2 };

/** The weight of an element at some distance. `a` is the coefficient of Keys's cubic. */
export function filterWeight(k: Writer, filter: Filter, offset: Value, a: Value): Value {
  const distance = k.let("gap", offset.abs());
  if (filter === "linear") return constant(1).minus(distance).max(0);
  const near = a.plus(2).times(distance).minus(a.plus(3)).times(distance).times(distance).plus(1);
  const far = a.times(polynomial(distance.min(2), [1, -5, 8, -4]));
  return select(distance.atMost(1), near, far);
}
