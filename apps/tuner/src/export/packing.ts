import { type Problem, packSchema } from "@kernelpick/problem-key";
import type { Selector } from "@kernelpick/selector";
import { withUntunedKernels } from "./untuned.js";

/** A selector that also has the kernels which pack the weights that its products read packed. */
export function withPackingKernels(selector: Selector): Selector {
  const problems = new Map<string, Problem>();
  for (const { parameters = {} } of selector.kernels) {
    const { weightLayout, type, typeA, blockSize, zeroPoints } = parameters;
    // A convolution's weights have a layout too, but no blocks.
    if (weightLayout !== "packed" || !blockSize) continue;
    const problem = packSchema.make({ m: 64, k: 128, type, typeA, blockSize, zeroPoints });
    problems.set(packSchema.format(problem), problem);
  }
  return withUntunedKernels(selector, [...problems.values()]);
}
