import type { GemmProblem } from "@kernelpick/problem-key";
import { defaultsOf } from "../../../defaults.js";
import { type DefinedVariant, defineVariant } from "../../../define-variant.js";
import type { Family } from "../../../family.js";
import { applies } from "../../../join.js";
import { direct } from "./direct.js";
import { widestSignatureOf } from "./signature.js";
import { thin } from "./thin.js";
import { modestTiling, tiled } from "./tiled.js";

const general = defineVariant(tiled);

/** The GEMM variants in WGSL. */
export const variants: readonly DefinedVariant<GemmProblem>[] = [
  general,
  defineVariant(thin),
  direct,
];

export const defaults: Family<GemmProblem>["defaults"] = defaultsOf(variants, (problem, device) => {
  const parameters = Object.assign(widestSignatureOf(problem, device), modestTiling);
  const isServed = problem.type !== "f64" && applies(general, parameters, problem, device);
  return isServed ? { variant: tiled.name, parameters } : undefined;
});
