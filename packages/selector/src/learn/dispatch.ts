// Kernels compile in their types and layouts, so most of a long list refuses any one problem. What
// their predicates have in common is asked once, ahead of the list.
import { and, equal, oneOf, type Predicate, type Value } from "@kernelpick/predicates";
import type { Library } from "../library.js";
import type { SelectorKernel } from "../selector.js";

/** The values that a predicate insists on, by field. */
function demandsOf(predicate: Predicate): [field: string, value: Value][] {
  if (predicate.kind === "and") return predicate.operands.flatMap(demandsOf);
  const isOfField = predicate.kind === "equal" && /^\w+$/.test(predicate.property);
  return isOfField ? [[predicate.property, predicate.value]] : [];
}

/** For each field on which every kernel insists, what each of them wants. */
function commonDemands(kernels: readonly SelectorKernel[]): { field: string; values: Value[] }[] {
  const demands = kernels.map(({ predicate }) => new Map(demandsOf(predicate)));
  return [...(demands[0]?.keys() ?? [])]
    .filter((field) => demands.every((wanted) => wanted.has(field)))
    .map((field) => ({ field, values: demands.map((wanted) => wanted.get(field) as Value) }));
}

/** Holds wherever any of the kernels applies. */
export function envelopeOf(kernels: readonly SelectorKernel[]): Predicate {
  return and(
    ...commonDemands(kernels).map(({ field, values }) => oneOf(field, [...new Set(values)])),
  );
}

/** Offers what a fallback of these kernels would, through rows on the fields that divide them. */
export function dividedFallback(
  kernels: readonly SelectorKernel[],
  positionOf: (kernel: SelectorKernel) => number,
): Library {
  const divider = commonDemands(kernels).find(({ values }) => new Set(values).size > 1);
  if (!divider) return { kind: "fallback", kernels: [...new Set(kernels.map(positionOf))] };
  const rows = [...new Set(divider.values)].map((value) => ({
    predicate: equal(divider.field, value),
    library: dividedFallback(
      kernels.filter((_, at) => divider.values[at] === value),
      positionOf,
    ),
  }));
  return { kind: "rows", rows };
}
