import { fftOperation } from "./fft.js";
import { type Fields, namedFields } from "./fields.js";
import { gemmOperation } from "./gemm.js";
import type { Operation } from "./operation.js";
import { ownProblem } from "./own-problem.js";
import type { FftProblem, GemmProblem, Problem, TopkProblem } from "./problem.js";
import { topkOperation } from "./topk.js";

const operations: ReadonlyMap<string, Operation> = new Map<string, Operation>([
  ["gemm", gemmOperation],
  ["fft", fftOperation],
  ["topk", topkOperation],
]);

/**
 * Checks the fields, fills in the defaults and gives the canonical problem. An operation other
 * than `gemm`, `fft` and `topk` is the caller's own, and may have any fields.
 */
export function makeProblem(op: string, fields: Fields): Problem {
  return operations.get(op.toLowerCase())?.make(fields) ?? ownProblem(op, fields);
}

/**
 * The problem with some fields changed. A GEMM's tight leading dimensions and strides stay tight,
 * padded ones keep their padding, and `typeA` and `typeC` follow `type` if they equalled it.
 */
export function withFields(problem: Problem, changes: Fields): Problem {
  const operation = operations.get(problem.op);
  if (!operation) return ownProblem(problem.op, { ...problem, ...changes });
  const named = namedFields(problem.op, operation.names, changes);
  return operation.change(problem, Object.fromEntries(named));
}

/** The fields that a built-in operation accepts; undefined for any other operation. */
export function fieldNames(op: string): string[] | undefined {
  const operation = operations.get(op.toLowerCase());
  return operation && [...operation.names.values()];
}

/** The arithmetic that a problem takes, by the customary count; undefined for a user's own. */
export function problemFlops(problem: Problem): number | undefined {
  return operations.get(problem.op)?.flops(problem);
}

/** Whether the problem is a GEMM. */
export function isGemm(problem: Problem): problem is GemmProblem {
  return problem.op === "gemm";
}

/** Whether the problem is an FFT. */
export function isFft(problem: Problem): problem is FftProblem {
  return problem.op === "fft";
}

/** Whether the problem is a TopK. */
export function isTopk(problem: Problem): problem is TopkProblem {
  return problem.op === "topk";
}
