import type { Fields, FieldValue } from "./problem.js";

/**
 * A default that follows from other fields. It is data, so that exporters can print it in any
 * language. A string names a field, `["word", "N"]` is that word itself, and
 * `["if", "transA", "N", "m", "k"]` is `m` where `transA` is `N`, and otherwise `k`.
 */
export type Formula =
  | number
  | boolean
  | string
  | readonly ["word", string]
  | readonly ["*" | "+" | "//" | "max", Formula, Formula, ...Formula[]]
  | readonly ["if", field: string, equals: FieldValue, then: Formula, otherwise: Formula];

export function evaluateFormula(formula: Formula, fields: Fields): FieldValue {
  if (typeof formula === "string") return fields[formula] as FieldValue;
  if (typeof formula !== "object") return formula;
  if (formula[0] === "word") return formula[1];
  if (formula[0] === "if") {
    return evaluateFormula(formula[fields[formula[1]] === formula[2] ? 3 : 4], fields);
  }
  let result = evaluateFormula(formula[1], fields) as number;
  for (let at = 2; at < formula.length; at++) {
    const next = evaluateFormula(formula[at] as Formula, fields) as number;
    if (formula[0] === "max") result = Math.max(result, next);
    else if (formula[0] === "//") result = Math.floor(result / next);
    else result = formula[0] === "*" ? result * next : result + next;
  }
  return result;
}
