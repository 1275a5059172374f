import { type ReduceProblem, tensorTypeBits } from "@kernelpick/problem-key";
import type { Family } from "../../family.js";
import { drawValues } from "../../random.js";
import { type Inputs, isFloat, type Outcome, withChecks } from "../../toolkit/portable/checks.js";
import { reduceKernels } from "./kernels.js";

/** Sums, extremes and their like along one axis. NaN is passed on, and is the extreme of a line. */
export const reduceFamily: Family<ReduceProblem> = withChecks(reduceKernels, {
  reference: referenceReduce,
  // A product of just any small numbers would soon be 0, or overflow.
  draw({ kind, n }, { type, length }, random) {
    if (kind !== "prod" || type === "bool") return undefined;
    const sign = (): number => (type.startsWith("u") || random() < 0.5 ? 1 : -1);
    return drawValues(length, () => sign() * (random() * n < 3 ? 2 : 1));
  },
});

export function referenceReduce(problem: ReduceProblem, { x }: Inputs): Outcome {
  const { rows, n, inner, kind } = problem;
  const line = new Float64Array(n);
  const values = new Float64Array(rows * inner).map((_, at) => {
    const first = Math.floor(at / inner) * n * inner + (at % inner);
    for (let step = 0; step < n; step++) line[step] = x?.[first + step * inner] as number;
    return reduceLine(problem, line);
  });
  const isExact = ["max", "min", "prod"].includes(kind);
  return { values, tolerance: isExact ? undefined : { absolute: 1e-6, relative: 1e-5 } };
}

function reduceLine({ kind, type, last }: ReduceProblem, line: Float64Array): number {
  const sum = (of: (x: number) => number): number => line.reduce((all, x) => all + of(x), 0);
  const span = isFloat(type)
    ? Number.POSITIVE_INFINITY
    : 2 ** (type === "bool" ? 1 : tensorTypeBits[type]);
  const [least, most] = /^[ub](?!f)/.test(type) ? [0, span - 1] : [-span / 2, span / 2 - 1];
  const max = (): number => line.reduce((a, b) => Math.max(a, b), least);
  const min = (): number => line.reduce((a, b) => Math.min(a, b), most);
  const positionOf = (best: number): number =>
    line[last ? "findLastIndex" : "findIndex"]((x) => x === best || Number.isNaN(x));
  switch (kind) {
    case "sum":
      return sum((x) => x);
    case "mean":
      return sum((x) => x) / line.length;
    case "prod":
      return line.reduce((a, b) => a * b, 1);
    case "max":
      return max();
    case "min":
      return min();
    case "l1":
      return sum(Math.abs);
    case "l2":
      return Math.sqrt(sum((x) => x * x));
    case "sumSquare":
      return sum((x) => x * x);
    case "logSumExp": {
      const top = line.reduce((a, b) => Math.max(a, b), Number.NEGATIVE_INFINITY);
      return Number.isFinite(top) ? top + Math.log(sum((x) => Math.exp(x - top))) : top;
    }
    case "argMax":
      return positionOf(max());
    case "argMin":
      return positionOf(min());
  }
}
