import { PredicateError } from "../errors.js";
import type { Value } from "../expression/tree.js";

/**
 * A condition on a subject, as plain JSON. A `property` is any expression over the subject's fields.
 * A clause about a property that the subject lacks does not hold.
 */
export type Predicate =
  | { readonly kind: "always" }
  | { readonly kind: "never" }
  | { readonly kind: "and"; readonly operands: readonly Predicate[] }
  | { readonly kind: "or"; readonly operands: readonly Predicate[] }
  | { readonly kind: "not"; readonly operand: Predicate }
  | { readonly kind: "equal"; readonly property: string; readonly value: Value }
  | { readonly kind: "oneOf"; readonly property: string; readonly values: readonly Value[] }
  | {
      readonly kind: "inRange";
      readonly property: string;
      readonly min?: number;
      readonly max?: number;
    }
  | { readonly kind: "multipleOf"; readonly property: string; readonly value: number }
  | { readonly kind: "includes"; readonly property: string; readonly value: Value }
  | { readonly kind: "satisfies"; readonly expression: string };

/** Holds for every subject. */
export const always: Predicate = { kind: "always" };

/** Holds for no subject. */
export const never: Predicate = { kind: "never" };

/** Holds if all the operands do, so also if there are none. They are tried from left to right. */
export function and(...operands: readonly Predicate[]): Predicate {
  return join("and", operands, always);
}

/** Holds if any operand does, so not if there are none. They are tried from left to right. */
export function or(...operands: readonly Predicate[]): Predicate {
  return join("or", operands, never);
}

/** Flattens as it joins, so that predicates built from optional pieces stay short. */
function join(kind: "and" | "or", given: readonly Predicate[], neutral: Predicate): Predicate {
  const operands: Predicate[] = [];
  for (const operand of given) {
    if (operand.kind === kind) operands.push(...operand.operands);
    else if (operand.kind !== neutral.kind) operands.push(operand);
  }
  return operands.length > 1 ? { kind, operands } : (operands[0] ?? neutral);
}

/** Holds if its operand does not. */
export function not(operand: Predicate): Predicate {
  return { kind: "not", operand };
}

/** Holds if the property has this value. */
export function equal(property: string, value: Value): Predicate {
  return { kind: "equal", property, value };
}

/** Holds if the property has one of these values. */
export function oneOf(property: string, values: readonly Value[]): Predicate {
  if (typeof values === "string") throw new PredicateError("oneOf takes a list");
  return { kind: "oneOf", property, values };
}

/** Holds if min ≤ property < max. A bound that is absent or infinite sets no limit. */
export function inRange(
  property: string,
  bounds: { readonly min?: number; readonly max?: number },
): Predicate {
  if (typeof bounds !== "object" || Array.isArray(bounds))
    throw new PredicateError("inRange takes { min, max }");
  const { min = -Infinity, max = Infinity } = bounds;
  // JSON has no infinities.
  if (min === Infinity || max === -Infinity) return never;
  return {
    kind: "inRange",
    property,
    ...(min !== -Infinity && { min }),
    ...(max !== Infinity && { max }),
  };
}

/** Holds if the value divides the property. */
export function multipleOf(property: string, value: number): Predicate {
  return { kind: "multipleOf", property, value };
}

/** Holds if the property names a list that has this value. */
export function includes(property: string, value: Value): Predicate {
  return { kind: "includes", property, value };
}

/** Holds if the expression is true, as Python counts truth. */
export function satisfies(expression: string): Predicate {
  return { kind: "satisfies", expression };
}
