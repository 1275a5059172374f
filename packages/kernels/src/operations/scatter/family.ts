import type { ScatterProblem } from "@kernelpick/problem-key";
import type { Family } from "../../family.js";
import { dealClasses, drawValues, type Random } from "../../random.js";
import {
  castTo,
  type Inputs,
  type Outcome,
  viewPositions,
  withChecks,
} from "../../toolkit/portable/checks.js";
import { scatterKernels } from "./kernels.js";

/** Writes elements where indices say, or joins them with what is there. */
export const scatterFamily: Family<ScatterProblem> = withChecks(scatterKernels, {
  reference,
  draw(problem, { name, length }, random) {
    if (name === "index") return drawIndices(problem, length, random);
    // A long product of just any small numbers would overflow.
    const isFactor = name === "x" && problem.reduction === "mul";
    return isFactor
      ? drawValues(length, () => castTo(problem.type, random() < 0.5 ? 1 : -1))
      : undefined;
  },
});

const joins = {
  none: (_, update) => update,
  add: (held, update) => held + update,
  mul: (held, update) => held * update,
  max: Math.max,
  min: Math.min,
} satisfies Record<ScatterProblem["reduction"], (held: number, update: number) => number>;

/** Some count from the end, and some are out of range. Only with a reduction do two meet. */
function drawIndices(problem: ScatterProblem, length: number, random: Random): Float64Array {
  const { yCount, reduction } = problem;
  const [sources, targets] = [viewPositions(problem, "index"), viewPositions(problem, "y")];
  const dealt = dealClasses(length, yCount + 1, random);
  const taken = new Set<number>();
  for (const [at, source] of reduction === "none" ? sources.entries() : []) {
    const place = (targets[at] as number) + (dealt[source] as number) * problem.yStep;
    if (dealt[source] === yCount) continue;
    if (taken.has(place)) dealt[source] = yCount;
    else taken.add(place);
  }
  return Float64Array.from(dealt, (index) => {
    if (random() < 0.7) return index;
    return index < yCount ? index - yCount : -index - 1;
  });
}

function reference(problem: ScatterProblem, { x, index, y }: Inputs): Outcome {
  const { type, yCount, yStep, reduction } = problem;
  const [updates, indices] = [viewPositions(problem, "x"), viewPositions(problem, "index")];
  const values = Float64Array.from(y ?? []);
  for (const [at, position] of viewPositions(problem, "y").entries()) {
    const given = index?.[indices[at] as number] as number;
    if (given < -yCount || given >= yCount) continue;
    const place = position + (given < 0 ? given + yCount : given) * yStep;
    const update = x?.[updates[at] as number] as number;
    values[place] = castTo(type, joins[reduction](values[place] as number, update));
  }
  return { values };
}
