import type { Operand } from "../../family.js";
import { storageBytes } from "../../storage.js";
import type { Fusions, RowProblem } from "./row-operation.js";

const operands = [
  { name: "input", isMatrix: true, access: "read" },
  { name: "residual", isMatrix: true, access: "read" },
  { name: "scale", isMatrix: false, access: "read" },
  { name: "bias", isMatrix: false, access: "read" },
  { name: "output", isMatrix: true, access: "write" },
  { name: "sum", isMatrix: true, access: "write" },
] as const;

export type OperandName = (typeof operands)[number]["name"];

/** The operands that a kernel with these fusions takes, in order. */
export function presentOperands(fusions: Fusions): (typeof operands)[number][] {
  return operands.filter(({ name }) => name === "input" || name === "output" || fusions[name]);
}

export function rowOperands(problem: RowProblem): Operand[] {
  const { rows, n, type } = problem;
  return presentOperands(problem).map(({ name, isMatrix, access }) => ({
    name,
    type,
    length: isMatrix ? rows * n : n,
    access,
  }));
}

/** One pass over every operand. */
export function movedBytes(problem: RowProblem): number {
  const { rows, n, type, residual = false, sum = false, scale = false, bias = false } = problem;
  return ((2 + +residual + +sum) * rows + +scale + +bias) * n * storageBytes[type];
}
