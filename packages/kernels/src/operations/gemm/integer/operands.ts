/**
 * Products of 8-bit integers, which are exact. With `zeroPoints`, each row of A has a zero point and
 * B has one. An f32 result is the sum times its row's entry in `scales`, times `scaleB`.
 */
import { type GemmProblem, isGated } from "@kernelpick/problem-key";
import type { Operand } from "../../../family.js";
import { gemmOperands, layoutOfA, layoutOfB, layoutOfC, lengthOf } from "../operands.js";

export type Byte = "i8" | "u8";

export type IntegerProblem = GemmProblem & {
  readonly type: Byte;
  readonly typeA: Byte;
  readonly typeC: "i32" | "f32";
};

export function hasIntegerFactors({ type, typeA }: GemmProblem): boolean {
  return (type === "i8" || type === "u8") && (typeA === "i8" || typeA === "u8");
}

/** Why no kernel serves a product of 8-bit integers. */
export function refuseIntegers(problem: GemmProblem): string | undefined {
  const { type, typeC, alpha, beta, activation } = problem;
  if (typeC !== "i32" && typeC !== "f32") return `no kernel multiplies ${type} into ${typeC}`;
  if (beta !== 0) return "a product of integers needs beta=0";
  if (isGated(activation)) return `no kernel applies ${activation} to a product of integers`;
  const isPlain = alpha === 1 && activation === "none";
  return typeC === "f32" || isPlain ? undefined : "an alpha or an activation needs typeC=f32";
}

export function isIntegerProduct(problem: GemmProblem): problem is IntegerProblem {
  return hasIntegerFactors(problem) && !refuseIntegers(problem);
}

/** The operands of any GEMM. */
export function operandsOf(problem: GemmProblem): Operand[] {
  if (!isIntegerProduct(problem)) return gemmOperands(problem);
  const { m, type, typeA, typeC, zeroPoints, bias } = problem;
  const input = (name: string, of: Operand["type"], length: number): Operand => ({
    name,
    type: of,
    length,
    access: "read",
  });
  return [
    input("a", typeA, lengthOf(Object.values(layoutOfA(problem)))),
    input("b", type, lengthOf(Object.values(layoutOfB(problem)))),
    { name: "c", type: typeC, length: lengthOf(layoutOfC(problem)), access: "write" },
    ...(bias ? [input("bias", typeC, m)] : []),
    ...(zeroPoints ? [input("zeroPoints", typeA, m), input("zeroPointB", type, 1)] : []),
    ...(typeC === "f32" ? [input("scales", "f32", m), input("scaleB", "f32", 1)] : []),
  ];
}
