import type { GemmProblem } from "@kernelpick/problem-key";
import { hasIntegerFactors, refuseBytes } from "../eight-bit/operands.js";

export type Byte = "i8" | "u8";

export type IntegerProblem = GemmProblem & {
  readonly type: Byte;
  readonly typeA: Byte;
  readonly typeC: "i32" | "f32";
};

/** Whether the kernels that need no matrix units take a problem. */
export function isIntegerProduct(problem: GemmProblem): problem is IntegerProblem {
  return hasIntegerFactors(problem) && problem.scales === "none" && !refuseBytes(problem);
}
