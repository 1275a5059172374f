import { type Field, toNumber } from "./field.js";
import type { Fields, FieldValue, Problem } from "./problem.js";
import { ProblemError, quoted } from "./problem-error.js";
import type { Schema } from "./schema.js";
import { joinProblem } from "./text.js";

/**
 * The schema of an operation that declares none: it takes any fields, and has no defaults. Its
 * `sizes`, and the other fields of a `sample`, get the roles that their names have in BLAS: the
 * size
 * `k` is reduced, `batch` is outer, and `lda` and `strideA` are strides.
 *
 * @param op - The operation's name.
 * @param sizes - The names of its sizes.
 * @param sample - The fields of one of its problems, from which the other fields' roles are taken.
 * @example
 * ```js
 * import { openSchema } from "@kernelpick/problem-key";
 *
 * const schema = openSchema("stencil", ["n"]);
 * console.log(schema.format(schema.make({ n: 4096, radius: 2 }))); // → stencil:n=4096,radius=2
 * ```
 */
export function openSchema(op: string, sizes: readonly string[] = [], sample: Fields = {}): Schema {
  const fields: Record<string, Field> = {};
  for (const name of sizes) {
    fields[name] = { role: /^k$/i.test(name) ? "reduced" : "parallel", outer: name === "batch" };
  }
  for (const [name, value] of Object.entries(sample)) {
    if (name === "op" || sizes.includes(name)) continue;
    const numeric = /stride|^ld[a-z]?$/i.test(name) ? "stride" : "setting";
    fields[name] = { role: typeof value === "number" ? numeric : "flag" };
  }
  return {
    op,
    isOpen: true,
    fields,
    names: Object.keys(fields),
    sizes,
    make: (given) => ownProblem(op, given),
    change: (problem, changes) => ownProblem(op, { ...problem, ...changes }),
    essentials: sortedFields,
    format: (problem) => joinProblem(op, sortedFields(problem)),
    flops: () => undefined,
  };
}

function sortedFields(problem: Problem): Fields {
  const names = Object.keys(problem).filter((name) => name !== "op" && problem[name] !== undefined);
  return Object.fromEntries(names.sort().map((name) => [name, problem[name]]));
}

/** A problem of a user's own operation. Its fields are sorted, so that it has one text form. */
function ownProblem(op: string, fields: Fields): Problem {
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
