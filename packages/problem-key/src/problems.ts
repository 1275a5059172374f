/**
 * Problems without a registry. Only `gemm`, `fft` and `topk` have a schema here, now and later, so
 * that a new built-in operation never changes what a user's operation of the same name means.
 */

import type { Fields, Problem } from "./problem.js";
import { ProblemError } from "./problem-error.js";
import { SchemaRegistry } from "./registry.js";

const schemas = new SchemaRegistry();

function checked(problem: Problem): Problem {
  if (typeof problem?.op === "string") return problem;
  throw new ProblemError(
    `${JSON.stringify(problem)} is no problem; parseProblem makes one from text`,
  );
}

/**
 * Checks the fields, fills in the defaults and gives the canonical problem. An operation other
 * than `gemm`, `fft` and `topk` is the caller's own, and may have any fields.
 *
 * @param op - The operation's name.
 * @param fields - Its fields, as numbers or as text.
 * @example
 * ```js
 * import { makeProblem } from "@kernelpick/problem-key";
 *
 * console.log(makeProblem("gemm", { m: "8", n: "4", k: "2", type: "half" }).type); // → f16
 * ```
 */
export function makeProblem(op: string, fields: Fields): Problem {
  return schemas.make(op, fields);
}

/**
 * Reads a problem such as `gemm:m=1024,n=64,k=512,type=f16`.
 *
 * @param text - The operation, a colon, and its fields.
 * @example
 * ```js
 * import { parseProblem } from "@kernelpick/problem-key";
 *
 * console.log(parseProblem("gemm:m=1024,n=64,k=512,type=f16").ldb); // → 512
 * ```
 */
export function parseProblem(text: string): Problem {
  return schemas.parse(text);
}

/**
 * A problem's key: its one text form, with the fields in a fixed order and no defaults.
 *
 * @param problem - A problem in its canonical form.
 * @example
 * ```js
 * import { formatProblem, gemm } from "@kernelpick/problem-key";
 *
 * console.log(formatProblem(gemm({ k: 2, n: 4, m: 8, type: "f32" }))); // → gemm:m=8,n=4,k=2
 * ```
 */
export function formatProblem(problem: Problem): string {
  return schemas.format(checked(problem));
}

/**
 * The problem with some fields changed. A GEMM's tight leading dimensions and strides stay tight,
 * padded ones keep their padding, and `typeA` and `typeC` follow `type` if they equalled it.
 *
 * @param problem - The problem to start from, which is not changed.
 * @param changes - The fields that are to differ.
 * @example
 * ```js
 * import { gemm, withFields } from "@kernelpick/problem-key";
 *
 * console.log(withFields(gemm({ m: 8, n: 4, k: 2 }), { k: 100 }).ldb); // → 100
 * ```
 */
export function withFields(problem: Problem, changes: Fields): Problem {
  return schemas.change(checked(problem), changes);
}

/**
 * The fields that `gemm`, `fft` or `topk` accepts; undefined for any other operation.
 *
 * @param op - The operation's name.
 * @example
 * ```js
 * import { fieldNames } from "@kernelpick/problem-key";
 *
 * console.log(fieldNames("topk")?.includes("largest")); // → true
 * ```
 */
export function fieldNames(op: string): string[] | undefined {
  const { isOpen, names } = schemas.get(op);
  return isOpen ? undefined : [...names];
}

/**
 * The arithmetic that a problem takes, by the customary count; undefined for a user's own.
 *
 * @param problem - The problem to count for.
 * @example
 * ```js
 * import { gemm, problemFlops } from "@kernelpick/problem-key";
 *
 * console.log(problemFlops(gemm({ m: 10, n: 10, k: 10 }))); // → 2000
 * ```
 */
export function problemFlops(problem: Problem): number | undefined {
  const schema = schemas.of(checked(problem));
  const flops = schema.flops(problem);
  // A problem that was written out by hand lacks its defaults.
  return Number.isNaN(flops) ? schema.flops(schema.make(problem)) : flops;
}
