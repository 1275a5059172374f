import { no, yes } from "@kernelpick/decision-tree";
import { always, type Predicate } from "@kernelpick/predicates";
import { createSelector, type Library } from "@kernelpick/selector";

export const single = (name: string): Library => ({
  kind: "single",
  kernel: "ABCDE".indexOf(name),
});

export const isAbove = (feature: number, threshold: number) => [
  { feature, threshold, atMost: no, above: yes },
];
export const isAtMost = (feature: number, threshold: number) => [
  { feature, threshold, atMost: yes, above: no },
];

export const rows = (...entries: [Predicate, Library][]): Library => ({
  kind: "rows",
  rows: entries.map(([predicate, library]) => ({ predicate, library })),
});

/** A selector of the kernels A to E, which apply everywhere unless given a predicate. */
export function selectorOf(library: Library, predicates: Record<string, Predicate> = {}) {
  const kernels = [..."ABCDE"].map((name) => ({ name, predicate: predicates[name] ?? always }));
  return createSelector({ kernels, library });
}
