import type { AttentionProblem } from "@kernelpick/problem-key";
import type { Family } from "../../family.js";
import { attentionChecks } from "./checks/index.js";
import { attentionKernels } from "./kernels.js";

/** Fused attention, for prompts and for decoding. The matrix of scores is never stored. */
export const attentionFamily: Family<AttentionProblem> = {
  ...attentionKernels,
  checks: attentionChecks,
};
