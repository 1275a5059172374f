/** Gated pairs, such as SwiGLU: row i of C is the activation of sum 2i, times sum 2i + 1. */
import { type GemmProblem, gates, isGated } from "@kernelpick/problem-key";
import type { ProductActivation } from "../../toolkit/activation.js";

/** The function of one number that an epilogue applies: to every sum, or to each gate. */
export function ungated(activation: GemmProblem["activation"]): ProductActivation {
  return isGated(activation) ? gates[activation] : activation;
}

/** An expression for C's rows, for a kernel that is compiled for an activation. */
export function rowsOfCFormula({ activation }: Pick<GemmProblem, "activation">): string {
  return isGated(activation) ? "(m // 2)" : "m";
}
