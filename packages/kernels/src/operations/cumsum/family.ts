import type { CumsumProblem } from "@kernelpick/problem-key";
import type { Family } from "../../family.js";
import { type Inputs, type Outcome, withChecks } from "../../toolkit/portable/checks.js";
import { cumsumKernels } from "./kernels.js";

/** Running sums along one axis. */
export const cumsumFamily: Family<CumsumProblem> = withChecks(cumsumKernels, { reference });

/** The inputs are so short that their sums are exact in any order. */
function reference({ rows, n, inner, exclusive, reverse }: CumsumProblem, { x }: Inputs): Outcome {
  const values = new Float64Array(rows * n * inner);
  for (let line = 0; line < rows * inner; line++) {
    const first = Math.floor(line / inner) * n * inner + (line % inner);
    for (let step = 0, sum = 0; step < n; step++) {
      const index = first + (reverse ? n - 1 - step : step) * inner;
      const next = sum + (x?.[index] as number);
      values[index] = exclusive ? sum : next;
      sum = next;
    }
  }
  return { values };
}
