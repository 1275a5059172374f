import { type GemmProblem, isGated } from "@kernelpick/problem-key";
import { activate } from "../../toolkit/activation.js";
import type { Deal, Factor } from "./factors.js";
import { ungated } from "./gate.js";

/** The elements of C, from the scaled and biased sums with rows fastest. */
export function activateAll({ activation }: GemmProblem, sums: Float64Array): Float64Array {
  const activated = sums.map((sum) => activate(ungated(activation), sum));
  if (!isGated(activation)) return activated;
  return activated
    .filter((_, index) => index % 2 === 0)
    .map((gate, pair) => gate * (sums[2 * pair + 1] as number));
}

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
