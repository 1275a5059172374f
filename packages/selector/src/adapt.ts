import { holds, type Predicate } from "@kernelpick/predicates";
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
  if (holds(kernel.predicate, scope)) return kernel;
  return [kernel, ...(kernel.twins ?? [])]
    .map((base) => following(base, scope))
    .find((whole) => holds(whole.predicate, scope));
}

function following(base: SelectorKernel, scope: Subject["scope"]): SelectorKernel {
  const { follows = {}, twins: _, ...kernel } = base;
  const values: Values = Object.fromEntries(
    Object.entries(scope).filter(
      (entry): entry is [string, FieldValue] =>
        follows[entry[0]]?.includes(entry[1] as FieldValue) ?? false,
    ),
  );
  const name = kernel.name.replace(
    /(\w+)=([^,]*)/g,
    (_, field: string, own: string) => `${field}=${values[field] ?? own}`,
  );
  const known = made.get(base) ?? new Map<string, SelectorKernel>();
  const whole = known.get(name) ?? {
    ...kernel,
    name,
    parameters: { ...kernel.parameters, ...values },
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
  return predicate.kind === "equal"
    ? { ...predicate, value: values[predicate.property] ?? predicate.value }
    : predicate;
}
