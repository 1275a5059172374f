import type { GemmProblem } from "@kernelpick/problem-key";
import type { Deal, Factor } from "./factors.js";

/** op(A) · op(B) in float64 for each combination of classes: rows fastest, then columns. */
export function multiplyClasses(a: Factor, b: Factor, k: number, deal: Deal): Float64Array {
  const { rows, columns, batches } = deal;
  const sums = new Float64Array(rows.count * columns.count * batches.count);
  let next = 0;
  for (let batch = 0; batch < batches.count; batch++) {
    for (let column = 0; column < columns.count; column++) {
      const startB = batch * b.steps.batch + column * b.steps.outer;
      for (let row = 0; row < rows.count; row++) {
        sums[next++] = dot(a, batch * a.steps.batch + row * a.steps.outer, b, startB, k);
      }
    }
  }
  return sums;
}

function dot(a: Factor, startA: number, b: Factor, startB: number, k: number): number {
  const [valuesA, stepA, valuesB, stepB] = [a.values, a.steps.depth, b.values, b.steps.depth];
  let sum = 0;
  for (let depth = 0; depth < k; depth++) {
    sum +=
      (valuesA[startA + depth * stepA] as number) * (valuesB[startB + depth * stepB] as number);
  }
  return sum;
}

export function activate(activation: GemmProblem["activation"], value: number): number {
  if (activation === "relu") return Math.max(value, 0);
  return activation === "gelu" ? 0.5 * value * (1 + erf(value / Math.SQRT2)) : value;
}

/** By the series whose terms all have one sign, so nothing cancels. Past 6, erf rounds to 1. */
function erf(x: number): number {
  if (Math.abs(x) > 6) return Math.sign(x);
  let sum = 0;
  for (let term = x, index = 1; sum + term !== sum; index++) {
    sum += term;
    term *= (2 * x * x) / (2 * index + 1);
  }
  return (2 / Math.sqrt(Math.PI)) * Math.exp(-x * x) * sum;
}
