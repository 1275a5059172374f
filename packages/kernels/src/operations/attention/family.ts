import { type AttentionProblem, attention } from "@kernelpick/problem-key";
import type { Family } from "../../family.js";
import { attentionChecks } from "./checks/index.js";
import { attentionKernels } from "./kernels.js";

/** A head's size is compiled in, so no one kernel is the last resort for all of them. */
const usualHeadSizes = [32, 40, 64, 80, 96, 128, 256];

/** Fused attention, for prompts and for decoding. The matrix of scores is never stored. */
export const attentionFamily: Family<AttentionProblem> = {
  ...attentionKernels,
  checks: attentionChecks,
  get specimens(): AttentionProblem[] {
    return ["f32", "f16", "bf16"].flatMap((type) =>
      usualHeadSizes.map((headSize) =>
        attention({ heads: 16, queries: 1024, keys: 1024, headSize, type }),
      ),
    );
  },
};
