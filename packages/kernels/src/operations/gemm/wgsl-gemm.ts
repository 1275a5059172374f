import type { GemmProblem } from "@kernelpick/problem-key";
import type { Family } from "../../family.js";
import { gemmOperands } from "./operands.js";
import { refusalWith } from "./refusal.js";
import { defaults, variants } from "./wgsl/index.js";

/**
 * The GEMM family in WGSL alone, without what only tuning needs. It keeps a bundle small.
 * @internal
 */
export const wgslGemm: Omit<Family<GemmProblem>, "checks" | "work"> = {
  name: "gemm",
  sizes: ["m", "n", "k", "batch"],
  variants,
  refusal: refusalWith(defaults),
  defaults,
  operands: gemmOperands,
};
