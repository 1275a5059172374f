import type { Check, Expectation, Pattern, Tolerance } from "../../check.js";
import { dealClasses, drawValues, type Random, seededRandom } from "../../random.js";
import { roundTo } from "../../storage.js";
import type { RowKind, RowOperation, RowProblem, RowType } from "./row-operation.js";

/** A check's distinct rows hold about this many values. */
const referenceLength = 2 ** 15;
const mostDistinctRows = 61;

/** What rounding a result to the nearest value of its type may cost. */
const rounding: Readonly<Record<RowType, Tolerance>> = {
  f32: { absolute: 0, relative: 2 ** -24 },
  f16: { absolute: 2 ** -25, relative: 2 ** -11 },
  bf16: { absolute: 0, relative: 2 ** -8 },
};

/** A check for each kind of row. */
export function rowChecks<Subject extends RowProblem>(
  operation: RowOperation<Subject>,
  problem: Subject,
  seed: number,
): Check[] {
  const random = seededRandom(seed);
  return operation.rowKinds(problem).map((kind) => checkOn(kind, operation, problem, random));
}

/** The rows are dealt from a few distinct ones, so that the reference stays cheap. */
function checkOn<Subject extends RowProblem>(
  kind: RowKind,
  { reference }: RowOperation<Subject>,
  problem: Subject,
  random: Random,
): Check {
  const { rows, n, type } = problem;
  const wanted = Math.min(mostDistinctRows, Math.max(3, Math.floor(referenceLength / n)));
  const distinct = Math.min(rows, wanted);
  const round = (value: number): number => roundTo(type, value);
  const drawRows = (): Float64Array =>
    new Float64Array(distinct * n).map((_, at) => round(kind.draw(random, at % n)));
  const input = drawRows();
  const residual = problem.residual && drawRows();
  const summed = residual ? input.map((value, at) => round(value + (residual[at] ?? 0))) : input;
  const [scale, bias] = [problem.scale, problem.bias].map(
    (isFused) => isFused && drawValues(n, () => round(2 * random() - 1)),
  );

  const output = new Float64Array(distinct * n);
  for (let start = 0; start < output.length; start += n) {
    const rescaled = reference(summed.subarray(start, start + n), problem);
    const finish = (value: number, at: number): number =>
      value * (scale ? (scale[at] ?? 0) : 1) + (bias ? (bias[at] ?? 0) : 0);
    output.set(rescaled.map(finish), start);
  }

  const offsets = dealClasses(rows, distinct, random).map((row) => row * n);
  const matrix = (values: Float64Array): Pattern => ({
    values,
    axes: [
      { extent: n, stride: 1, offsets: 1 },
      { extent: rows, stride: n, offsets },
    ],
  });
  const tolerance = {
    absolute: kind.tolerance.absolute + rounding[type].absolute,
    relative: kind.tolerance.relative + rounding[type].relative,
  };
  const outputs: Record<string, Expectation> = { output: { ...matrix(output), tolerance } };
  if (problem.sum) outputs.sum = matrix(summed);
  return {
    name: kind.name,
    inputs: {
      input: matrix(input),
      ...(residual && { residual: matrix(residual) }),
      ...(scale && { scale: { values: scale } }),
      ...(bias && { bias: { values: bias } }),
    },
    outputs,
  };
}
