/**
 * The fields that a problem's text spells out, in its order; those at their default are undefined.
 * They stand apart from the operations, so that a bundle which only prints problems stays small.
 */
import type { Fields } from "./fields.js";
import { shapeOf, tightLeading } from "./matrix-layout.js";
import type { FftProblem, GemmProblem, Problem, TopkProblem } from "./problem.js";

/** Undefined for an operation of the user's own, which has no defaults. */
export function essentialsOf(problem: Problem): Fields | undefined {
  if (problem.op === "gemm") return gemmEssentials(problem as GemmProblem);
  if (problem.op === "fft") return fftEssentials(problem as FftProblem);
  return problem.op === "topk" ? topkEssentials(problem as TopkProblem) : undefined;
}

function gemmEssentials(problem: GemmProblem): Fields {
  const a = shapeOf(problem, "A");
  const b = shapeOf(problem, "B");
  const c = shapeOf(problem, "C");
  return {
    m: problem.m,
    n: problem.n,
    k: problem.k,
    type: unlessDefault(problem.type, "f32"),
    typeA: unlessDefault(problem.typeA, problem.type),
    typeC: unlessDefault(problem.typeC, problem.type),
    transA: unlessDefault(problem.transA, "N"),
    transB: unlessDefault(problem.transB, "N"),
    batch: unlessDefault(problem.batch, 1),
    lda: unlessDefault(problem.lda, tightLeading(a)),
    ldb: unlessDefault(problem.ldb, tightLeading(b)),
    ldc: unlessDefault(problem.ldc, tightLeading(c)),
    strideA: unlessDefault(problem.strideA, problem.lda * a.columns),
    strideB: unlessDefault(problem.strideB, problem.ldb * b.columns),
    strideC: unlessDefault(problem.strideC, problem.ldc * c.columns),
    alpha: unlessDefault(problem.alpha, 1),
    beta: unlessDefault(problem.beta, 0),
    bias: unlessDefault(problem.bias, false),
    activation: unlessDefault(problem.activation, "none"),
    blockSize: unlessDefault(problem.blockSize, 0),
    zeroPoints: unlessDefault(problem.zeroPoints, false),
  };
}

function fftEssentials(problem: FftProblem): Fields {
  return {
    n: problem.n,
    rows: unlessDefault(problem.rows, 1),
    batch: unlessDefault(problem.batch, 1),
    kind: unlessDefault(problem.kind, "c2c"),
    direction: unlessDefault(problem.direction, usualDirection(problem.kind)),
    type: unlessDefault(problem.type, "f32"),
  };
}

function topkEssentials(problem: TopkProblem): Fields {
  return {
    rows: unlessDefault(problem.rows, 1),
    n: problem.n,
    k: problem.k,
    inner: unlessDefault(problem.inner, 1),
    type: unlessDefault(problem.type, "f32"),
    largest: unlessDefault(problem.largest, true),
  };
}

export function usualDirection(kind: FftProblem["kind"]): FftProblem["direction"] {
  return kind === "c2r" ? "inverse" : "forward";
}

function unlessDefault<Value>(value: Value, defaultValue: Value): Value | undefined {
  return value === defaultValue ? undefined : value;
}
