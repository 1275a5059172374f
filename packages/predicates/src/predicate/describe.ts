import { parseExpression } from "../expression/parse.js";
import type { Value } from "../expression/tree.js";
import type { Predicate } from "./predicate.js";

/**
 * A predicate as an expression that people can read, such as `k % 4 == 0 and type == "f16"`.
 *
 * @param predicate - The predicate to write out.
 * @example
 * ```js
 * import { describePredicate, multipleOf } from "@kernelpick/predicates";
 *
 * console.log(describePredicate(multipleOf("k", 4))); // → k % 4 == 0
 * ```
 */
export function describePredicate(predicate: Predicate): string {
  switch (predicate.kind) {
    case "always":
      return "true";
    case "never":
      return "false";
    case "and":
    case "or":
      return (
        predicate.operands.map(describeOperand).join(` ${predicate.kind} `) ||
        String(predicate.kind === "and")
      );
    case "not":
      return `not (${describePredicate(predicate.operand)})`;
    case "equal":
      return `${term(predicate.property)} == ${literal(predicate.value)}`;
    case "oneOf":
      return `${term(predicate.property)} in [${predicate.values.map(literal).join(", ")}]`;
    case "inRange": {
      const { min, max } = predicate;
      const property = term(predicate.property);
      if (max === undefined)
        return min === undefined ? `${property} == ${property}` : `${property} >= ${min}`;
      return min === undefined ? `${property} < ${max}` : `${min} <= ${property} < ${max}`;
    }
    case "multipleOf":
      return `${term(predicate.property)} % ${predicate.value} == 0`;
    case "includes":
      return `${literal(predicate.value)} in ${predicate.property}`;
    case "satisfies":
      return predicate.expression;
  }
}

function describeOperand(predicate: Predicate): string {
  const text = describePredicate(predicate);
  return /\b(and|or|if)\b/.test(text) ? `(${text})` : text;
}

function term(property: string): string {
  const { kind } = parseExpression(property);
  return kind === "name" || kind === "call" || kind === "literal" ? property : `(${property})`;
}

function literal(value: Value): string {
  return JSON.stringify(value);
}
