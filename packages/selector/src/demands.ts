import type { Predicate, Value } from "@kernelpick/predicates";
import type { SelectorKernel } from "./selector.js";

/** The values that a predicate insists on, by field. */
function demandsOf(predicate: Predicate): [field: string, value: Value][] {
  if (predicate.kind === "and") return predicate.operands.flatMap(demandsOf);
  const isOfField = predicate.kind === "equal" && /^\w+$/.test(predicate.property);
  return isOfField ? [[predicate.property, predicate.value]] : [];
}

/** For each field on which every kernel insists, what each of them wants. */
export function commonDemands(
  kernels: readonly SelectorKernel[],
): { field: string; values: Value[] }[] {
  const demands = kernels.map(({ predicate }) => new Map(demandsOf(predicate)));
  return [...(demands[0]?.keys() ?? [])]
    .filter((field) => demands.every((wanted) => wanted.has(field)))
    .map((field) => ({ field, values: demands.map((wanted) => wanted.get(field) as Value) }));
}
