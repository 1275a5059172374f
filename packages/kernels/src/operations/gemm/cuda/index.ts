import type { GemmProblem } from "@kernelpick/problem-key";
import type { Variant } from "../../../family.js";
import { direct } from "./direct.js";
import { mma } from "./mma.js";
import { simt } from "./simt.js";
import { thin } from "./thin.js";
import { universal } from "./universal.js";
import { wgmma } from "./wgmma.js";

export { defaults } from "./defaults.js";

/** The GEMM variants in CUDA. */
export const variants: readonly Variant<GemmProblem>[] = [
  simt,
  mma,
  wgmma,
  thin,
  direct,
  universal,
];
