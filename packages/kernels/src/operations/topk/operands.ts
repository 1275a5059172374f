import type { TopkProblem } from "@kernelpick/problem-key";
import type { Operand, Work } from "../../family.js";
import { storageBytes } from "../../storage.js";

/** The types that TopK kernels order. */
export const valueTypes = ["f32", "f16", "bf16"] as const;
export type ValueType = (typeof valueTypes)[number];

/** The bits of each type's infinity. Every greater magnitude is a NaN. */
export const infinityBits: Readonly<Record<ValueType, number>> = {
  f32: 0x7f800000,
  f16: 0x7c00,
  bf16: 0x7f80,
};

export function isValueType(type: string): type is ValueType {
  return Object.hasOwn(infinityBits, type);
}

export function valueTypeOf({ type }: TopkProblem): ValueType {
  if (isValueType(type)) return type;
  throw new Error(`no TopK kernel orders ${type}`);
}

/** A line is the n values that compete with each other: a row, when the axis is the last. */
export function countLines({ rows, inner }: TopkProblem): number {
  return rows * inner;
}

/** How many values a 16-byte load brings. */
export function valuesPerVector(type: ValueType): number {
  return 16 / storageBytes[type];
}

export function topkOperands(problem: TopkProblem): Operand[] {
  const [type, lines] = [valueTypeOf(problem), countLines(problem)];
  return [
    { name: "input", type, length: lines * problem.n, access: "read" },
    { name: "values", type, length: lines * problem.k, access: "write" },
    { name: "indices", type: "i32", length: lines * problem.k, access: "write" },
  ];
}

/** One read of the input and one write of the results. Comparing integers takes no flops. */
export function topkWork(problem: TopkProblem): Work {
  const sizes = topkOperands(problem).map(({ type, length }) => length * storageBytes[type]);
  return { flops: 0, bytes: problem.k === 0 ? 0 : sizes.reduce((sum, bytes) => sum + bytes) };
}
