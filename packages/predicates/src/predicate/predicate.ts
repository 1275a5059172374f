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

/**
 * Holds if all the operands do, so also if there are none. They are tried from left to right.
 *
 * @param operands - The predicates that must all hold.
 * @example
 * ```js
 * import { and, equal, holds, multipleOf } from "@kernelpick/predicates";
 *
 * const vectorised = and(equal("type", "f16"), multipleOf("k", 8));
 * console.log(holds(vectorised, { type: "f16", k: 12 })); // → false
 * ```
 */
export function and(...operands: readonly Predicate[]): Predicate {
  return join("and", operands, always);
}

/**
 * Holds if any operand does, so not if there are none. They are tried from left to right.
 *
 * @param operands - The predicates of which one must hold.
 * @example
 * ```js
 * import { equal, holds, multipleOf, or } from "@kernelpick/predicates";
 *
 * console.log(holds(or(equal("n", 1), multipleOf("n", 8)), { n: 1 })); // → true
 * ```
 */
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

/**
 * Holds if its operand does not.
 *
 * @param operand - The predicate that must fail.
 * @example
 * ```js
 * import { equal, holds, not } from "@kernelpick/predicates";
 *
 * console.log(holds(not(equal("transA", "T")), { transA: "N" })); // → true
 * ```
 */
export function not(operand: Predicate): Predicate {
  return { kind: "not", operand };
}

/**
 * Holds if the property has this value.
 *
 * @param property - A name, or any expression over the subject.
 * @param value - The value that it must have.
 * @example
 * ```js
 * import { equal, holds } from "@kernelpick/predicates";
 *
 * console.log(holds(equal("type", "f16"), { type: "f16" })); // → true
 * ```
 */
export function equal(property: string, value: Value): Predicate {
  return { kind: "equal", property, value };
}

/**
 * Holds if the property has one of these values.
 *
 * @param property - A name, or any expression over the subject.
 * @param values - The values that it may have.
 * @example
 * ```js
 * import { holds, oneOf } from "@kernelpick/predicates";
 *
 * console.log(holds(oneOf("type", ["f16", "bf16"]), { type: "f32" })); // → false
 * ```
 */
export function oneOf(property: string, values: readonly Value[]): Predicate {
  if (typeof values === "string") throw new PredicateError("oneOf takes a list");
  return { kind: "oneOf", property, values };
}

/**
 * Holds if min ≤ property < max. A bound that is absent or infinite sets no limit.
 *
 * @param property - A name, or any expression over the subject.
 * @param bounds - The least value allowed, and the first that is too large.
 * @example
 * ```js
 * import { holds, inRange } from "@kernelpick/predicates";
 *
 * console.log(holds(inRange("n", { min: 1, max: 16 }), { n: 16 })); // → false
 * ```
 */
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

/**
 * Holds if the value divides the property.
 *
 * @param property - A name, or any expression over the subject.
 * @param value - The number that must divide it.
 * @example
 * ```js
 * import { holds, multipleOf } from "@kernelpick/predicates";
 *
 * console.log(holds(multipleOf("m * n", 4), { m: 2, n: 6 })); // → true
 * ```
 */
export function multipleOf(property: string, value: number): Predicate {
  return { kind: "multipleOf", property, value };
}

/**
 * Holds if the property names a list that has this value.
 *
 * @param property - The name of a list, which may be dotted.
 * @param value - The value that the list must have.
 * @example
 * ```js
 * import { holds, includes } from "@kernelpick/predicates";
 *
 * const device = { features: ["subgroups"] };
 * console.log(holds(includes("device.features", "subgroups"), { device })); // → true
 * ```
 */
export function includes(property: string, value: Value): Predicate {
  return { kind: "includes", property, value };
}

/**
 * Holds if the expression is true, as Python counts truth.
 *
 * @param expression - An expression over the subject.
 * @example
 * ```js
 * import { holds, satisfies } from "@kernelpick/predicates";
 *
 * console.log(holds(satisfies("32 <= x * y <= 1024"), { x: 16, y: 4 })); // → true
 * ```
 */
export function satisfies(expression: string): Predicate {
  return { kind: "satisfies", expression };
}
