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
  for (let batch = 0; batch < batches.count; batch++) {
    for (let column = 0; column < columns.count; column++) {
      const startB = batch * b.steps.batch + column * b.steps.outer;
      const first = (batch * columns.count + column) * rows.count;
      for (let row = 0; row < rows.count; row += 4) {
        const startOf = (offset: number): number =>
          batch * a.steps.batch + Math.min(row + offset, rows.count - 1) * a.steps.outer;
        sums.set(fourDots(a, startOf, b, startB, k).slice(0, rows.count - row), first + row);
      }
    }
  }
  return sums;
}

/** Each addition waits for the one before, so four rows take hardly longer than one. */
function fourDots(
  { values, steps }: Factor,
  startOf: (row: number) => number,
  b: Factor,
  startB: number,
  k: number,
): number[] {
  const rowAt = (row: number): Float64Array => values.subarray(startOf(row));
  const [row0, row1, row2, row3] = [rowAt(0), rowAt(1), rowAt(2), rowAt(3)];
  const column = b.values.subarray(startB);
  // Known to be small integers, they index quickly.
  const stepA = steps.depth | 0;
  const stepB = b.steps.depth | 0;
  let sum0 = 0;
  let sum1 = 0;
  let sum2 = 0;
  let sum3 = 0;
  for (let depth = 0; depth < k; depth++) {
    const at = depth * stepA;
    const factor = column[depth * stepB] as number;
    sum0 += (row0[at] as number) * factor;
    sum1 += (row1[at] as number) * factor;
    sum2 += (row2[at] as number) * factor;
    sum3 += (row3[at] as number) * factor;
  }
  return [sum0, sum1, sum2, sum3];
}
