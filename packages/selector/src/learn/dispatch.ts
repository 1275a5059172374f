// Kernels compile in their types and layouts, so most of a long list refuses any one problem. What
// their predicates have in common is asked once, ahead of the list.
import { and, equal, oneOf, type Predicate } from "@kernelpick/predicates";
import { commonDemands } from "../demands.js";
import type { Library } from "../library.js";
import type { SelectorKernel } from "../selector.js";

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
