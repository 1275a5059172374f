// Kernels compile in their types and layouts, so most of a long list refuses any one problem. What
// their predicates have in common is asked once, ahead of the list.
import { and, equal, oneOf, type Predicate } from "@kernelpick/predicates";
import { commonDemands } from "../demands.js";
import type { Library } from "../library.js";
import type { SelectorKernel } from "../selector.js";

/** Holds wherever any of the kernels applies, also by following a field or through a twin. */
export function envelopeOf(kernels: readonly SelectorKernel[]): Predicate {
  const all = kernels.flatMap((kernel) => [kernel, ...(kernel.twins ?? [])]);
  return and(
    ...commonDemands(all).map(({ field, values }) => {
      const followed = all.flatMap(({ follows }) => follows?.[field] ?? []);
      return oneOf(field, [...new Set([...values, ...followed])]);
    }),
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
