import { ExpressionError, quote } from "../errors.js";
import { evaluateExpression, lookUp } from "../expression/evaluate.js";
import { parseExpression } from "../expression/parse.js";
import { pathsOf, type Scope } from "../expression/tree.js";
import { describePredicate } from "./describe.js";
import { holds, readerOf } from "./holds.js";
import type { Predicate } from "./predicate.js";

/** Whether a predicate holds and, if not, the clause at fault and what the subject has instead. */
export type Verdict =
  | { readonly holds: true }
  | { readonly holds: false; readonly clause: Predicate; readonly reason: string };

/**
 * Like {@link holds}, with a reason such as `needs k % 4 == 0, but k is 1023`.
 *
 * @param predicate - The condition.
 * @param subject - The values of the names that it uses, such as a problem.
 * @example
 * ```js
 * import { explain, multipleOf } from "@kernelpick/predicates";
 *
 * const verdict = explain(multipleOf("k", 4), { k: 1023 });
 * if (!verdict.holds) console.log(verdict.reason); // → needs k % 4 == 0, but k is 1023
 * ```
 */
export function explain(predicate: Predicate, subject: Scope): Verdict {
  if (holds(predicate, subject)) return { holds: true };
  const clause = failingClause(predicate, subject);
  if (clause.kind === "never") return { holds: false, clause, reason: "never applies" };
  const facts = [...new Set(factsOf(clause, subject))];
  const but = facts.length > 0 ? `, but ${facts.join(" and ")}` : "";
  return { holds: false, clause, reason: `needs ${describePredicate(clause)}${but}` };
}

/** An `and` fails by its first false operand. Any other predicate fails as a whole. */
function failingClause(predicate: Predicate, subject: Scope): Predicate {
  const operand =
    predicate.kind === "and" && predicate.operands.find((each) => !holds(each, subject));
  return operand ? failingClause(operand, subject) : predicate;
}

function factsOf(clause: Predicate, subject: Scope): string[] {
  if ("operands" in clause) return clause.operands.flatMap((operand) => factsOf(operand, subject));
  if ("operand" in clause) return factsOf(clause.operand, subject);
  if ("property" in clause) {
    const value = readerOf(clause.property)(subject);
    return value === undefined
      ? factsOfNames(clause.property, subject)
      : [fact(clause.property, value)];
  }
  return "expression" in clause ? factsOfNames(clause.expression, subject) : [];
}

function factsOfNames(text: string, subject: Scope): string[] {
  const paths = pathsOf(parseExpression(text));
  const facts = paths.map((path) => fact(path.join("."), lookUp(subject, path)));
  if (paths.some((path) => lookUp(subject, path) === undefined)) return facts;
  try {
    evaluateExpression(text, subject);
    return facts;
  } catch (error) {
    if (error instanceof ExpressionError) return [...facts, error.message];
    throw error;
  }
}

function fact(name: string, value: unknown): string {
  return `${name} is ${value === undefined ? "absent" : quote(value)}`;
}
