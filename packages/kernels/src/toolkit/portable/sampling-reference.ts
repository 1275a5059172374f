/** What `sampling.ts` computes, in float64. */
import type { Edge, Filter } from "./sampling.js";

export function referenceInside(edge: Edge, coordinate: number, extent: number): number {
  if (edge === "edge" || extent === 1) return Math.max(0, Math.min(extent - 1, coordinate));
  const [last, repeated] = [extent - 1, edge === "symmetric" ? 1 : 0];
  let at = coordinate;
  while (at < 0 || at > last) {
    if (edge === "wrap") at -= Math.sign(at) * extent;
    else at = at < 0 ? -at - repeated : 2 * last + repeated - at;
  }
  return at;
}

export function referenceWeight(filter: Filter, offset: number, a: number): number {
  const x = Math.abs(offset);
  if (filter === "linear") return Math.max(0, 1 - x);
  if (x <= 1) return (a + 2) * x ** 3 - (a + 3) * x ** 2 + 1;
  return x < 2 ? a * (x ** 3 - 5 * x ** 2 + 8 * x - 4) : 0;
}
