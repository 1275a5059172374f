import { Fault, PredicateError, quote } from "../errors.js";
import { compile, type Evaluator, lookUp } from "../expression/evaluate.js";
import { isEqual } from "../expression/operators.js";
import { parseExpression } from "../expression/parse.js";
import type { Expression, Scope, Value } from "../expression/tree.js";
import { memoize } from "../memoize.js";
import type { Predicate } from "./predicate.js";

/** Reads an expression from a subject, giving `otherwise` where it has no value. */
function leniently<Otherwise>(
  evaluate: Evaluator,
  otherwise: Otherwise,
): (subject: Scope) => Value | Otherwise {
  return (subject) => {
    try {
      return evaluate(subject);
    } catch (error) {
      if (error instanceof Fault) return otherwise;
      throw error;
    }
  };
}

/** Reads a property from a subject, giving undefined where it has no value. */
export const readerOf = memoize((property: string): ((subject: Scope) => unknown) => {
  const expression = parseExpression(property);
  if (expression.kind === "name") return (subject) => lookUp(subject, expression.path);
  return leniently(compile(expression), undefined);
});

/** An expression's `not`, `!=`, `and` and `or` join clauses, as the predicates of those names do. */
const clauseOf = (expression: Expression): Evaluator =>
  leniently(compile(expression, clauseOf), false);

const testOf = memoize((text: string): Evaluator => clauseOf(parseExpression(text)));

/**
 * Whether the predicate holds for the subject. {@link explain} also says why not.
 * @throws {@link ExpressionError} if a property is malformed.
 */
export function holds(predicate: Predicate, subject: Scope): boolean {
  switch (predicate.kind) {
    case "always":
      return true;
    case "never":
      return false;
    case "and":
      for (const operand of predicate.operands) if (!holds(operand, subject)) return false;
      return true;
    case "or":
      for (const operand of predicate.operands) if (holds(operand, subject)) return true;
      return false;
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
      return Boolean(testOf(predicate.expression)(subject));
    default:
      throw new PredicateError(`${quote(predicate)} is no predicate`);
  }
}

function isAmong(value: unknown, list: readonly unknown[]): boolean {
  for (const element of list) if (isEqual(value, element)) return true;
  return false;
}
