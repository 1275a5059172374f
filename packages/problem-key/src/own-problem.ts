import { type Fields, toNumber } from "./fields.js";
import type { FieldValue, Problem } from "./problem.js";
import { ProblemError, quoted } from "./problem-error.js";

/** A problem of a user's own operation. Its fields are sorted, so that it has one text form. */
export function ownProblem(op: string, fields: Fields): Problem {
  if (!/^[a-z][\w.-]*$/i.test(op)) {
    throw new ProblemError(`${quoted(op)} cannot name an operation; use letters, digits, _ and -`);
  }
  const problem: { op: string; [field: string]: FieldValue } = { op };
  for (const name of Object.keys(fields).sort()) {
    const value = fields[name];
    if (value === undefined || (name === "op" && value === op)) continue;
    // Predicates see the device beside a problem's fields.
    if (name === "op" || name === "device" || !/^[a-z]\w*$/i.test(name)) {
      throw new ProblemError(
        `${quoted(name)} cannot name a field; use letters, digits and _, and neither op nor device`,
      );
    }
    problem[name] = ownValue(name, value);
  }
  return problem;
}

/** Only values that come back unchanged from the text form are let through. */
function ownValue(name: string, value: FieldValue): FieldValue {
  if (typeof value === "boolean") return value;
  if (value === "true" || value === "false") return value === "true";
  const number = toNumber(value);
  if (Number.isFinite(number)) return number + 0;
  if (typeof value === "string" && /^[^\s,=|]+$/.test(value) && !value.includes("..")) return value;
  throw new ProblemError(`${name} must be a number, true, false or one word, not ${quoted(value)}`);
}
