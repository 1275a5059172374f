import type { AttentionProblem } from "@kernelpick/problem-key";
import type { Family } from "../../family.js";
import { assembleAttention } from "./assemble.js";
import { bf16x6, mma, mmaDecoding } from "./cuda/mma.js";
import { wgmma } from "./cuda/wgmma.js";
import { cuda } from "./simt/cuda.js";
import { simtVariants } from "./simt/variants.js";
import { wgsl } from "./simt/wgsl.js";
import { watVariants } from "./wat/variants.js";

/** Fused attention, for prompts and for decoding. The matrix of scores is never stored. */
export const attentionFamily: Family<AttentionProblem> = assembleAttention([
  mmaDecoding,
  wgmma,
  mma,
  bf16x6,
  ...simtVariants(cuda),
  ...simtVariants(wgsl),
  ...watVariants,
]);
