import { Fault, PredicateError, quote } from "../errors.js";
import { compile, type Evaluator, lookUp } from "../expression/evaluate.js";
import { isEqual } from "../expression/operators.js";
import { parseExpression } from "../expression/parse.js";
import type { Expression, Scope } from "../expression/tree.js";
import { memoize } from "../memoize.js";
import type { Predicate } from "./predicate.js";

/**
 * Gives undefined where an expression has no value. Its `not`, `!=`, `and` and `or` join clauses, as
 * the predicates of those names do.
 */
function leniently(expression: Expression): Evaluator {
  const evaluate = compile(expression, leniently);
  return (subject) => {
    try {
      return evaluate(subject);
    } catch (error) {
      if (error instanceof Fault) return undefined as never;
      throw error;
    }
  };
}

/** Reads a property from a subject, giving undefined where it has no value. */
export const readerOf = memoize((property: string): ((subject: Scope) => unknown) => {
  const expression = parseExpression(property);
  if (expression.kind === "name") return (subject) => lookUp(subject, expression.path);
  return leniently(expression);
});

/**
 * Whether the predicate holds for the subject. {@link explain} also says why not.
 *
 * @param predicate - The condition.
 * @param subject - The values of the names that it uses, such as a problem.
 * @throws {@link ExpressionError} if a property is malformed.
 * @example
 * ```js
 * import { holds, multipleOf } from "@kernelpick/predicates";
 *
 * console.log(holds(multipleOf("k", 4), { k: 1024 })); // → true
 * ```
 */
export function holds(predicate: Predicate, subject: Scope): boolean {
  switch (predicate.kind) {
    case "always":
      return true;
    case "never":
      return false;
    case "and":
      return predicate.operands.every((operand) => holds(operand, subject));
    case "or":
      return predicate.operands.some((operand) => holds(operand, subject));
    case "not":
      return !holds(predicate.operand, subject);
    case "equal":
      return isEqual(readerOf(predicate.property)(subject), predicate.value);
    case "oneOf":
      return isAmong(readerOf(predicate.property)(subject), predicate.values);
    case "inRange": {
      const { property, min = -Infinity, max = Infinity } = predicate;
      const value = readerOf(property)(subject);
      return typeof value === "number" && min <= value && value < max;
    }
    case "multipleOf": {
      const value = readerOf(predicate.property)(subject);
      return typeof value === "number" && value % predicate.value === 0;
    }
    case "includes": {
      const list = readerOf(predicate.property)(subject);
      return Array.isArray(list) && isAmong(predicate.value, list);
    }
    case "satisfies":
      return Boolean(readerOf(predicate.expression)(subject));
    default:
      throw new PredicateError(`${quote(predicate)} is no predicate`);
  }
}

function isAmong(value: unknown, list: readonly unknown[]): boolean {
  return list.some((element) => isEqual(value, element));
}
