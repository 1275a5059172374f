import { Fault, located, quote, SpaceError, UndefinedResult } from "../errors.js";
import { compile, type Evaluator, lookUp } from "../expression/evaluate.js";
import { parseExpression } from "../expression/parse.js";
import { type Expression, operandsOf, pathsOf, type Scope } from "../expression/tree.js";
import { memoize } from "../memoize.js";

/** A subexpression, with the names it reads. */
export interface Term {
  readonly expression: Expression;
  readonly evaluate: Evaluator;
  readonly names: readonly string[];
  readonly parts: readonly Term[];
}

/** A constraint, or one operand of its outermost `and`, which can prune before the others. */
export interface Clause {
  readonly constraint: string;
  readonly term: Term;
}

export const clausesOf = memoize((constraint: string): Clause[] =>
  conjunctsOf(parseExpression(constraint)).map((expression) => ({
    constraint,
    term: toTerm(expression),
  })),
);

function conjunctsOf(expression: Expression): Expression[] {
  return expression.kind === "binary" && expression.operator === "and"
    ? operandsOf(expression).flatMap(conjunctsOf)
    : [expression];
}

function toTerm(expression: Expression): Term {
  const children = operandsOf(expression);
  // A named list may be a parameter's text, which then counts as a part of its own.
  const list: Expression[] =
    expression.kind === "includes" ? [{ kind: "name", path: expression.path }] : [];
  const parts = [...children, ...list].map(toTerm);
  const names =
    expression.kind === "name" ? expression.path.slice(0, 1) : parts.flatMap((part) => part.names);
  return { expression, evaluate: compile(expression), names: [...new Set(names)], parts };
}

/** Refuses a misspelt name at once, even where `or` would seldom reach it. */
export function checkNames({ constraint, term }: Clause, scope: Scope): void {
  const unknown = pathsOf(term.expression).find((path) => lookUp(scope, path) === undefined);
  if (!unknown) return;
  const known = Object.keys(scope).slice(0, 50).join(", ");
  throw new SpaceError(
    `the constraint ${quote(constraint)} uses the unknown name "${unknown.join(".")}"; there are ${known}`,
  );
}

/** A division by zero rules its configuration out, so the order of constraints never matters. */
export function isMet({ constraint, term }: Clause, scope: Scope): boolean {
  try {
    return Boolean(term.evaluate(scope));
  } catch (error) {
    if (error instanceof UndefinedResult) return false;
    throw located(error, constraint);
  }
}

/** The terms' values as one text, equal for two scopes only if every term comes out alike. */
export function fingerprint(terms: readonly Term[], scope: Scope): string {
  let text = "";
  for (const term of terms) {
    try {
      const value = term.evaluate(scope);
      text += `${typeof value === "string" ? JSON.stringify(value) : value},`;
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      text += error instanceof UndefinedResult ? "undefined," : "fault,";
    }
  }
  return text;
}
