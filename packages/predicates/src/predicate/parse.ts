import { ExpressionError, PredicateError, quote } from "../errors.js";
import { parseExpression } from "../expression/parse.js";
import { isValue } from "../expression/tree.js";
import type { Predicate } from "./predicate.js";

const maxDepth = 100;
const maxClauses = 100_000;

type FieldType =
  "predicate" | "predicates" | "expression" | "value" | "values" | "bound" | "divisor";

const fieldsByKind: Record<Predicate["kind"], Record<string, FieldType>> = {
  always: {},
  never: {},
  and: { operands: "predicates" },
  or: { operands: "predicates" },
  not: { operand: "predicate" },
  equal: { property: "expression", value: "value" },
  oneOf: { property: "expression", values: "values" },
  inRange: { property: "expression", min: "bound", max: "bound" },
  multipleOf: { property: "expression", value: "divisor" },
  includes: { property: "expression", value: "value" },
  satisfies: { expression: "expression" },
};

/**
 * Checks that parsed JSON is a predicate, expressions included, and returns it as one.
 *
 * @param json - The parsed JSON.
 * @param place - What messages call it, such as `kernels[3].predicate`.
 * @throws {@link PredicateError} naming the field at fault.
 * @example
 * ```js
 * import { holds, parsePredicate } from "@kernelpick/predicates";
 *
 * const json = JSON.parse('{"kind": "multipleOf", "property": "k", "value": 8}');
 * console.log(holds(parsePredicate(json), { k: 12 })); // → false
 * ```
 */
export function parsePredicate(json: unknown, place = "predicate"): Predicate {
  let clauses = 0;

  function checkClause(clause: unknown, at: string, depth: number): void {
    if (depth > maxDepth) throw new PredicateError(`${place} nests more than ${maxDepth} deep`);
    if (++clauses > maxClauses)
      throw new PredicateError(`${place} has more than ${maxClauses} clauses`);
    if (typeof clause !== "object" || clause === null) throw wrong(at, clause, "a predicate");
    const { kind, ...given } = clause as Record<string, unknown>;
    if (typeof kind !== "string" || !Object.hasOwn(fieldsByKind, kind)) {
      throw wrong(`${at}.kind`, kind, `one of ${Object.keys(fieldsByKind).join(", ")}`);
    }
    const fields = fieldsByKind[kind as Predicate["kind"]];
    // A misspelt bound would otherwise widen the predicate in silence.
    const stray = Object.keys(given).find((name) => !Object.hasOwn(fields, name));
    if (stray !== undefined)
      throw new PredicateError(`${at}: ${kind} has no field ${quote(stray)}`);
    for (const [name, type] of Object.entries(fields))
      checkField(given[name], type, `${at}.${name}`, depth);
  }

  function checkField(field: unknown, type: FieldType, at: string, depth: number): void {
    if (type === "predicate") {
      checkClause(field, at, depth + 1);
    } else if (type === "predicates" || type === "values") {
      if (!Array.isArray(field)) throw wrong(at, field, "a list");
      for (const [index, element] of field.entries()) {
        checkField(element, type === "values" ? "value" : "predicate", `${at}[${index}]`, depth);
      }
    } else if (type === "expression") {
      checkExpression(field, at);
    } else if (type === "value" && !isValue(field)) {
      throw wrong(at, field, "a number, text, true or false");
    } else if (type === "bound" && field !== undefined && !Number.isFinite(field)) {
      throw wrong(at, field, "a number");
    } else if (type === "divisor" && !(typeof field === "number" && field > 0)) {
      throw wrong(at, field, "a number above 0");
    }
  }

  checkClause(json, place, 0);
  return json as Predicate;
}

function checkExpression(field: unknown, at: string): void {
  if (typeof field !== "string") throw wrong(at, field, "an expression");
  try {
    parseExpression(field);
  } catch (error) {
    throw error instanceof ExpressionError ? new PredicateError(`${at}: ${error.message}`) : error;
  }
}

function wrong(at: string, found: unknown, wanted: string): PredicateError {
  return new PredicateError(
    `${at} is ${found === undefined ? "absent" : quote(found)}; expected ${wanted}`,
  );
}
