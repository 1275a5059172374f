import type { ElementwiseProblem } from "@kernelpick/problem-key";
import type { Family } from "../../family.js";
import { drawValues } from "../../random.js";
import { castTo, withChecks } from "../../toolkit/portable/checks.js";
import { elementwiseKernels } from "./kernels.js";
import { referenceElementwise } from "./reference.js";
import { inputsOf } from "./signature.js";

/** A formula at every position of strided operands: arithmetic, casts, copies and gathers. */
export const elementwiseFamily: Family<ElementwiseProblem> = withChecks(elementwiseKernels, {
  reference: referenceElementwise,
  // An operand that is an index gets all that are in range, and a few that are not.
  draw(problem, { name, type, length }, random) {
    const table = inputsOf(problem.formula).find(({ indices }) =>
      indices.some((index) => index.kind === "operand" && index.name === name),
    );
    if (!table) return undefined;
    const reach = problem[`${table.name}Count`] + 2;
    const least = type.startsWith("i") ? -reach : 0;
    return drawValues(length, () => castTo(type, least + Math.floor(random() * (reach - least))));
  },
});
