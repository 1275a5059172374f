import type { Problem } from "@kernelpick/problem-key";
import type { Family } from "./family.js";
import { fftFamily } from "./fft/index.js";
import { gemmFamily } from "./gemm/family.js";

/** The families that come with kernelpick. */
export const builtInFamilies: readonly Family[] = [gemmFamily, fftFamily];

/** Why no built-in kernel serves a problem on any device, or nothing if one does. */
export function refusalOf(problem: Problem): string | undefined {
  const family = builtInFamilies.find(({ name }) => name === problem.op);
  return family ? family.refusal(problem) : `there are no kernels for ${problem.op}`;
}
