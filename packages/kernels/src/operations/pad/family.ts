import type { PadProblem } from "@kernelpick/problem-key";
import type { Family } from "../../family.js";
import { times } from "../../source-text.js";
import { type Inputs, type Outcome, tabulate, withChecks } from "../../toolkit/portable/checks.js";
import { referenceInside } from "../../toolkit/portable/sampling-reference.js";
import { fillingOf, padKernels } from "./kernels.js";

/** Pads a tensor with a constant, its edges, their mirror images or its other side. */
export const padFamily: Family<PadProblem> = withChecks(padKernels, { reference });

function reference(problem: PadProblem, { x }: Inputs): Outcome {
  const { rank, mode } = problem;
  const [shape, sizes, starts] = ["n", "size", "before"].map((prefix) =>
    times(rank, (axis) => Number(problem[`${prefix}${axis}` as "n0"])).reverse(),
  ) as [number[], number[], number[]];
  const values = tabulate(shape, (coordinates) => {
    let index = 0;
    for (const [axis, size] of sizes.entries()) {
      const from = (coordinates[axis] as number) - (starts[axis] as number);
      if (mode === "constant" && (from < 0 || from >= size)) return fillingOf(problem);
      index = index * size + (mode === "constant" ? from : referenceInside(mode, from, size));
    }
    return x?.[index] as number;
  });
  return { values };
}
