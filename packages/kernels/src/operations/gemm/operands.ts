import { type GemmProblem, rowsOfC } from "@kernelpick/problem-key";
import type { StorageType } from "../../check.js";
import type { Operand, Work } from "../../family.js";
import { storageBytes, storageOf } from "../../storage.js";

/** One of a matrix's axes, in the buffer. */
export interface Span {
  readonly extent: number;
  readonly stride: number;
}

/** A factor's axes by their role: `outer` runs along m or n, and `depth` along k. */
export interface FactorLayout {
  readonly outer: Span;
  readonly depth: Span;
  readonly batch: Span;
}

export function layoutOfA({ m, k, batch, transA, lda, strideA }: GemmProblem): FactorLayout {
  return {
    outer: { extent: m, stride: transA === "N" ? 1 : lda },
    depth: { extent: k, stride: transA === "N" ? lda : 1 },
    batch: { extent: batch, stride: strideA },
  };
}

export function layoutOfB({ n, k, batch, transB, ldb, strideB }: GemmProblem): FactorLayout {
  return {
    outer: { extent: n, stride: transB === "N" ? ldb : 1 },
    depth: { extent: k, stride: transB === "N" ? 1 : ldb },
    batch: { extent: batch, stride: strideB },
  };
}

/** C's rows, columns and batch. */
export function layoutOfC(problem: GemmProblem): [Span, Span, Span] {
  const { n, batch, ldc, strideC } = problem;
  return [
    { extent: rowsOfC(problem), stride: 1 },
    { extent: n, stride: ldc },
    { extent: batch, stride: strideC },
  ];
}

/** Elements from the first that the axes reach to the last. */
export function lengthOf(spans: readonly Span[]): number {
  if (spans.some(({ extent }) => extent === 0)) return 0;
  return spans.reduce((length, { extent, stride }) => length + (extent - 1) * stride, 1);
}

/** The distinct elements in one matrix of B. A convolution's columns overlap, so it has fewer. */
export function elementsOfB({ n, k, transB, ldb }: GemmProblem): number {
  return transB === "N" ? n * Math.min(k, ldb) : k * Math.min(n, ldb);
}

/** Elements in one row of each buffer of block-quantised weights. */
export function quantisedRow({
  k,
  typeA,
  blockSize,
}: GemmProblem): Record<"a" | "scales" | "zeroPoints", number> {
  const blocks = Math.ceil(k / blockSize);
  const bytes = typeA === "q4" ? blocks / 2 : blocks;
  return { a: bytes * blockSize, scales: blocks, zeroPoints: Math.ceil(bytes) };
}

export function gemmOperands(problem: GemmProblem): Operand[] {
  const typeC = storageOf(problem.typeC);
  return [
    ...weightOperands(problem),
    input("b", storageOf(problem.type), lengthOf(Object.values(layoutOfB(problem)))),
    {
      name: "c",
      type: typeC,
      length: lengthOf(layoutOfC(problem)),
      access: problem.beta === 0 ? "write" : "read-write",
    },
    ...(problem.bias ? [input("bias", typeC, problem.m)] : []),
  ];
}

function weightOperands(problem: GemmProblem): Operand[] {
  const { m, type, typeA, zeroPoints } = problem;
  if (!problem.blockSize) {
    return [input("a", storageOf(typeA), lengthOf(Object.values(layoutOfA(problem))))];
  }
  const row = quantisedRow(problem);
  return [
    input("a", "u8", m * row.a),
    input("scales", storageOf(type), m * row.scales),
    ...(zeroPoints ? [input("zeroPoints", "u8", m * row.zeroPoints)] : []),
  ];
}

function input(name: string, type: StorageType, length: number): Operand {
  return { name, type, length, access: "read" };
}

export function gemmWork(problem: GemmProblem, operands: Operand[] = gemmOperands(problem)): Work {
  const { m, n, k, batch } = problem;
  // Padding is not moved, and an element that batches share is moved once.
  const used: Record<string, number> = {
    a: m * k * batch,
    b: k * n * batch,
    c: rowsOfC(problem) * n * batch,
  };
  const bytes = operands.map(
    ({ name, type, length, access }) =>
      Math.min(length, used[name] ?? length) *
      storageBytes[type] *
      (access === "read-write" ? 2 : 1),
  );
  return { flops: 2 * m * n * k * batch, bytes: bytes.reduce((sum, part) => sum + part) };
}
