import { type SoftmaxProblem, softmaxSchema } from "@kernelpick/problem-key";
import type { Tolerance } from "../../check.js";
import type { Family } from "../../family.js";
import { constant } from "../../toolkit/portable/value.js";
import { rowFamily } from "../rowwise/family.js";
import type { RowFormulas, RowKind } from "../rowwise/row-operation.js";

const softmax: RowFormulas = {
  centre: "maximum",
  term: (deviation, { exp }) => exp(deviation),
  recentred: ({ spread, shift }, { exp }) => spread.times(exp(shift)),
  factor: (spread) => constant(1).over(spread),
};

const logSoftmax: RowFormulas = {
  ...softmax,
  factor: (spread, { log }) => log(spread),
  result: (deviation, factor) => deviation.minus(factor),
};

function reference(row: Float64Array, { log }: SoftmaxProblem): Float64Array {
  const greatest = row.reduce((most, value) => Math.max(most, value), Number.NEGATIVE_INFINITY);
  const total = row.reduce((sum, value) => sum + Math.exp(value - greatest), 0);
  const logarithm = Math.log(total);
  return row.map((value) =>
    log ? value - greatest - logarithm : Math.exp(value - greatest) / total,
  );
}

/**
 * An exponential's relative error grows with its argument, to 2e-5 at 80 as WGSL allows. That is
 * the logarithm's absolute error. Results below the least normal f32 may be flushed to zero.
 */
function toleranceOf({ log }: SoftmaxProblem): Tolerance {
  return log ? { absolute: 1e-5, relative: 1e-6 } : { absolute: 1e-37, relative: 4e-5 };
}

function rowKinds(problem: SoftmaxProblem): RowKind[] {
  const { n } = problem;
  const tolerance = toleranceOf(problem);
  const draws: Record<string, RowKind["draw"]> = {
    random: (random) => 8 * random() - 4,
    // These overflow unless the maximum is taken off, and each tile has a new maximum.
    "scores that rise to 200": (random, at) => 120 + (80 * at) / n + random(),
    // Each end is a third of the whole, so neither can be dropped or counted twice unseen.
    "peaks at both ends": (random, at) =>
      random() - 150 + (at === 0 || at === n - 1 ? Math.log(n) : 0),
    "a masked start": (random, at) => (at < 0.7 * n - 1 ? Number.NEGATIVE_INFINITY : random()),
  };
  return Object.entries(draws).map(([name, draw]) => ({ name, draw, tolerance }));
}

/** The softmax of each row of `input`, or its logarithm. A row of only −∞ gives NaN. */
export const softmaxFamily: Family<SoftmaxProblem> = rowFamily({
  schema: softmaxSchema,
  formulas: ({ log }) => (log ? logSoftmax : softmax),
  reference,
  rowKinds,
});
