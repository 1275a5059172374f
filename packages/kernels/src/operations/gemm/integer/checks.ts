import type { Check, Pattern } from "../../../check.js";
import { drawValues, seededRandom } from "../../../random.js";
import { activate } from "../../../toolkit/activation.js";
import { deal, dealtAxis, denseFactor, type Factor } from "../factors.js";
import { ungated } from "../gate.js";
import { layoutOfA, layoutOfB, layoutOfC } from "../operands.js";
import { multiplyClasses } from "../reference.js";
import type { Byte, IntegerProblem } from "./operands.js";

const windowSpacing = 7;
const ones: Factor = {
  buffers: {},
  values: Float64Array.of(1),
  steps: { outer: 0, depth: 0, batch: 0 },
};

/** The factors and zero points take their whole range, and an i32 result must be exact. */
export function integerChecks(problem: IntegerProblem, seed: number): Check[] {
  const { k, type, typeA, typeC, alpha, zeroPoints, activation } = problem;
  const random = seededRandom(seed);
  const draw = (of: Byte) => (): number => Math.floor(256 * random()) - (of === "i8" ? 128 : 0);
  const dealt = deal(problem, layoutOfB(problem), random);
  const { rows, columns, batches } = dealt;
  const spacing = windowSpacing * Math.max(1, columns.count);
  const a = denseFactor("a", layoutOfA(problem), { outer: rows, batches, spacing }, draw(typeA));
  const b = denseFactor(
    "b",
    layoutOfB(problem),
    { outer: columns, batches, spacing: windowSpacing },
    draw(type),
  );
  const zerosA = drawValues(rows.count, zeroPoints ? draw(typeA) : (): number => 0);
  const zeroB = zeroPoints ? draw(type)() : 0;
  // With these scales the results are near 1, where an activation bends.
  const scales = drawValues(rows.count, () => Math.fround((1 + random()) / 128));
  const scaleB = Math.fround(1 / (128 * Math.sqrt(k + 1)));
  const bias = drawValues(rows.count, () => (problem.bias ? Math.floor(8 * random()) - 4 : 0));

  const [sumsOfA, sumsOfB] = [
    multiplyClasses(a, ones, k, dealt),
    multiplyClasses(ones, b, k, dealt),
  ];
  const values = multiplyClasses(a, b, k, dealt).map((product, at) => {
    const [zeroA, scale, added] = [zerosA, scales, bias].map((table) => table[at % rows.count]) as [
      number,
      number,
      number,
    ];
    const sum =
      product - zeroB * (sumsOfA[at] as number) - zeroA * ((sumsOfB[at] as number) - k * zeroB);
    return typeC === "i32"
      ? (sum + added) | 0
      : activate(ungated(activation), alpha * (sum | 0) * scale * scaleB + added);
  });

  const [rowSpan, columnSpan, batchSpan] = layoutOfC(problem);
  const rowAxis = dealtAxis(rowSpan, rows, 1);
  const perRow = (table: Float64Array): Pattern => ({ values: table, axes: [rowAxis] });
  const axes = [
    rowAxis,
    dealtAxis(columnSpan, columns, rows.count),
    dealtAxis(batchSpan, batches, rows.count * columns.count),
  ];
  const inputs = {
    ...a.buffers,
    ...b.buffers,
    ...(problem.bias && { bias: perRow(bias) }),
    ...(zeroPoints && { zeroPoints: perRow(zerosA), zeroPointB: { values: [zeroB] } }),
    ...(typeC === "f32" && { scales: perRow(scales), scaleB: { values: [scaleB] } }),
  };
  const tolerance = typeC === "f32" ? { absolute: 4e-6, relative: 1e-6 } : undefined;
  return [{ name: "random bytes", inputs, outputs: { c: { values, axes, tolerance } } }];
}
