import { equal, holds, type Predicate } from "@kernelpick/predicates";
import type { FieldValue } from "@kernelpick/problem-key";
import type { Subject } from "./feature.js";
import type { SelectorKernel } from "./selector.js";

type Values = Readonly<Record<string, FieldValue>>;

/** Callers know a kernel by its identity, so each is made once. */
const made = new WeakMap<SelectorKernel, Map<string, SelectorKernel>>();

/** What a kernel's configuration comes to for a layout or epilogue that the workload did not have. */
export function adapted(
  kernel: SelectorKernel,
  scope: Subject["scope"],
): SelectorKernel | undefined {
  return [kernel, ...(kernel.twins ?? [])]
    .map((base) => following(base, scope))
    .find((whole) => whole !== kernel && holds(whole.predicate, scope));
}

function following(base: SelectorKernel, scope: Subject["scope"]): SelectorKernel {
  const { follows = {}, twins: _, ...kernel } = base;
  const values: Values = Object.fromEntries(
    Object.entries(follows).flatMap(([field, allowed]) =>
      allowed.filter((value) => value === scope[field]).map((value) => [field, value]),
    ),
  );
  const name = kernel.name.replace(/(\w+)=[^,]*/g, (whole, field: string) =>
    Object.hasOwn(values, field) ? `${field}=${values[field]}` : whole,
  );
  if (name === kernel.name) return base;
  const known = made.get(base) ?? new Map<string, SelectorKernel>();
  const parameters = { ...kernel.parameters, ...values };
  const whole = known.get(name) ?? {
    ...kernel,
    name,
    parameters,
    predicate: demanding(kernel.predicate, values),
  };
  made.set(base, known.set(name, whole));
  return whole;
}

/** @internal A predicate that insists on other values of some fields. */
export function demanding(predicate: Predicate, values: Values): Predicate {
  if (predicate.kind === "and") {
    return { ...predicate, operands: predicate.operands.map((one) => demanding(one, values)) };
  }
  if (predicate.kind !== "equal" || !Object.hasOwn(values, predicate.property)) return predicate;
  return equal(predicate.property, values[predicate.property] as FieldValue);
}
