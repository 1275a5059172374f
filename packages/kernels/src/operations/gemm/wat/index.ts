import type { GemmProblem } from "@kernelpick/problem-key";
import { defaultsOf } from "../../../defaults.js";
import type { DefinedVariant } from "../../../define-variant.js";
import type { Family } from "../../../family.js";
import { generalBlocking, packed } from "./packed.js";
import { quantisedThin } from "./quantised-thin.js";
import { specialise } from "./signature.js";
import { thin } from "./thin.js";

/** The GEMM variants in WebAssembly text. */
export const variants: readonly DefinedVariant<GemmProblem>[] = [packed, thin, quantisedThin];

/** The last resort does without relaxed SIMD, which not every engine has. */
export const defaults: Family<GemmProblem>["defaults"] = defaultsOf(variants, (problem) => {
  const specialised = specialise(problem);
  if (!specialised) return undefined;
  return {
    variant: packed.name,
    parameters: Object.assign(specialised, { fused: false }, generalBlocking),
  };
});
