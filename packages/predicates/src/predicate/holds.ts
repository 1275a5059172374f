import { Fault } from "../errors.js";
import { compile, lookUp } from "../expression/evaluate.js";
import { isEqual } from "../expression/operators.js";
import { parseExpression } from "../expression/parse.js";
import type { Scope } from "../expression/tree.js";
import { memoize } from "../memoize.js";
import type { Predicate } from "./predicate.js";

/** Reads a property from a subject, giving undefined where it has no value. */
export const readerOf = memoize((property: string): ((subject: Scope) => unknown) => {
  const expression = parseExpression(property);
  if (expression.kind === "name") return (subject) => lookUp(subject, expression.path);
  const evaluate = compile(expression);
  return (subject) => {
    try {
      return evaluate(subject);
    } catch (error) {
      if (error instanceof Fault) return undefined;
      throw error;
    }
  };
});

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
      return Boolean(readerOf(predicate.expression)(subject));
  }
}

function isAmong(value: unknown, list: readonly unknown[]): boolean {
  for (const element of list) if (isEqual(value, element)) return true;
  return false;
}
