import type { Predicate, Value } from "@kernelpick/predicates";
import type { SelectorKernel } from "./selector.js";

/** The conditions that must all hold for a predicate to. */
export function clausesOf(predicate: Predicate): Predicate[] {
  return predicate.kind === "and" ? predicate.operands.flatMap(clausesOf) : [predicate];
}

/** @internal The values that a predicate insists on, by field. */
export function demandsOf(predicate: Predicate): [field: string, value: Value][] {
  return clausesOf(predicate).flatMap((clause) =>
    clause.kind === "equal" && /^\w+$/.test(clause.property)
      ? [[clause.property, clause.value]]
      : [],
  );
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
