import type { GemmProblem } from "@kernelpick/problem-key";
import { defaultsOf } from "../../../defaults.js";
import { type DefinedVariant, defineVariant } from "../../../define-variant.js";
import type { Family } from "../../../family.js";
import { bf16x6 } from "./bf16x6.js";
import { direct } from "./direct.js";
import { mma } from "./mma.js";
import { signatureOf } from "./signature.js";
import { simt } from "./simt.js";
import { thin } from "./thin.js";
import { universal } from "./universal.js";
import { wgmma } from "./wgmma.js";
import { transposedWgmma } from "./wgmma-transposed.js";

/** The GEMM variants in CUDA. */
export const variants: readonly DefinedVariant<GemmProblem>[] = [
  defineVariant(simt),
  defineVariant(mma),
  defineVariant(wgmma),
  transposedWgmma,
  defineVariant(bf16x6),
  defineVariant(thin),
  direct,
  universal,
];

/** The last resort is no guess, since its estimate says nothing of its single loads. */
export const defaults: Family<GemmProblem>["defaults"] = defaultsOf(variants, (problem, device) => {
  const parameters = signatureOf(problem, device);
  return parameters && { variant: universal.name, parameters };
});
