import { type ElementType, type GemmProblem, isGated } from "@kernelpick/problem-key";
import type { Check, Pattern, Tolerance } from "../../check.js";
import { drawValues, type Random, seededRandom } from "../../random.js";
import { roundFraction, roundTo, storageOf } from "../../storage.js";
import { drawScales, scaledFactor } from "./eight-bit/scale-checks.js";
import { deal, dealtAxis, denseFactor, quantisedFactor, resultClasses } from "./factors.js";
import { layoutOfA, layoutOfB, layoutOfC } from "./operands.js";
import { activateAll, multiplyClasses } from "./reference.js";
import {
  gatedTolerance,
  integerTolerance,
  leastNormalHalf,
  roundingTolerance,
} from "./tolerance.js";

/** One kind of input, and how close a right result comes on it. */
export interface Inputs {
  readonly name: string;
  element(type: ElementType): number;
  quantisationScale(): number;
  /** One of the scales of an 8-bit factor. */
  factorScale(): number;
  tolerance(a: Float64Array, b: Float64Array, sums: Float64Array): Tolerance;
}

/** At 1, a small factor would be symmetric, and pass when transposed by mistake. */
const windowSpacing = 7;

export function gemmChecks(problem: GemmProblem, seed: number): Check[] {
  const random = seededRandom(seed);
  return kindsOfInput(problem, random).map((inputs) => buildCheck(problem, inputs, random));
}

/**
 * Random numbers show lowered precision. They cannot show a small fault in a deep sum, which hides
 * in the rounding; small integers can, since their result is exact.
 */
export function kindsOfInput(problem: GemmProblem, random: Random): Inputs[] {
  return [randomInputs(problem, random), integerInputs(problem, random)];
}

function randomInputs(problem: GemmProblem, random: Random): Inputs {
  const representable = (type: ElementType, value: number): number =>
    type === "tf32" ? roundFraction(value, 10) : roundTo(storageOf(type), value);
  return {
    name: "random numbers",
    element: (type) => representable(type, 2 * random() - 1),
    quantisationScale: () => representable(problem.type, (1 + random()) / 16),
    factorScale: () => Math.fround(0.6 + 0.8 * random()),
    tolerance(a, b) {
      const product = rootMeanSquare(a) * rootMeanSquare(b);
      return roundingTolerance(problem, resultSize(problem, product * Math.sqrt(problem.k), 1));
    },
  };
}

function integerInputs(problem: GemmProblem, random: Random): Inputs {
  // Never zero, so that every product counts. A 16-bit result holds few integers exactly.
  const most = problem.typeC === "f16" || problem.typeC === "bf16" ? 1 : 3;
  return {
    name: "small integers",
    element: () => Math.ceil((1 - random()) * most) * (random() < 0.5 ? -1 : 1),
    quantisationScale: () => (random() < 0.5 ? 1 / 4 : 1 / 8),
    factorScale: () => 2 ** Math.floor(3 * random() - 2),
    tolerance(_a, _b, sums) {
      return integerTolerance(problem, resultSize(problem, largestOf(sums), most));
    },
  };
}

function buildCheck(problem: GemmProblem, inputs: Inputs, random: Random): Check {
  const { m, k, type, typeA, typeC, alpha, beta, activation } = problem;
  const dealt = deal(problem, layoutOfB(problem), random);
  const { rows, columns, batches } = dealt;
  const classesA = { outer: rows, batches, spacing: windowSpacing * Math.max(1, columns.count) };
  const classesB = { outer: columns, batches, spacing: windowSpacing };
  let a =
    problem.blockSize > 0
      ? quantisedFactor(problem, rows, random, inputs.quantisationScale)
      : denseFactor("a", layoutOfA(problem), classesA, () => inputs.element(typeA));
  let b = denseFactor("b", layoutOfB(problem), classesB, () =>
    isGated(activation) ? shrink(inputs.element(type), problem) : inputs.element(type),
  );
  if ((problem.scales ?? "none") !== "none") {
    const [ofA, ofB] = drawScales(problem, dealt, inputs.factorScale);
    a = scaledFactor(a, ofA, { k, lines: rows.count, batches: batches.count });
    b = scaledFactor(b, ofB, { k, lines: columns.count, batches: batches.count });
  }

  const sums = multiplyClasses(a, b, k, dealt);
  const before = drawValues(sums.length, () => inputs.element(typeC));
  const bias = drawValues(rows.count, () => (problem.bias ? inputs.element(typeC) : 0));
  const biased = sums.map((sum, index) => {
    const added = beta * (before[index] as number) + (bias[index % rows.count] as number);
    return alpha * sum + added;
  });
  const ofSum = inputs.tolerance(a.values, b.values, sums);
  const tolerance = isGated(activation) ? gatedTolerance(ofSum, largestOf(biased)) : ofSum;

  const [rowSpan, columnSpan, batchSpan] = layoutOfC(problem);
  const rowsOfC = resultClasses(problem, rows);
  const axes = [
    dealtAxis(rowSpan, rowsOfC, 1),
    dealtAxis(columnSpan, columns, rowsOfC.count),
    dealtAxis(batchSpan, batches, rowsOfC.count * columns.count),
  ];
  const buffers: Record<string, Pattern> = { ...a.buffers, ...b.buffers };
  if (beta !== 0) buffers.c = { values: before, axes };
  if (problem.bias)
    buffers.bias = { values: bias, axes: [dealtAxis({ extent: m, stride: 1 }, rows, 1)] };
  return {
    name: inputs.name,
    inputs: buffers,
    outputs: { c: { values: activateAll(problem, biased), axes, tolerance } },
  };
}

/** The size of a result, given that of a sum and that of an element of C or the bias. */
function resultSize({ alpha, beta, bias }: GemmProblem, sum: number, element: number): number {
  return Math.abs(alpha) * sum + (Math.abs(beta) + Number(bias)) * element;
}

/**
 * Divides by a power of two near √k, which is exact. Gated sums then stay where the activation
 * bends, and the product of two fits f16.
 */
function shrink(element: number, { k, type }: GemmProblem): number {
  const shrunk = element / 2 ** Math.min(12, Math.round(Math.log2(k + 1) / 2));
  return Math.abs(shrunk) < leastNormalHalf ? 0 : roundTo(storageOf(type), shrunk);
}

function largestOf(values: Float64Array): number {
  return values.reduce((bound, value) => Math.max(bound, Math.abs(value)), 0);
}

function rootMeanSquare(values: Float64Array): number {
  return Math.sqrt(values.reduce((sum, value) => sum + value * value, 0) / (values.length || 1));
}
