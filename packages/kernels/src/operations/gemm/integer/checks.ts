import type { ElementType, GemmProblem } from "@kernelpick/problem-key";
import type { Check, Pattern } from "../../../check.js";
import { drawValues, seededRandom } from "../../../random.js";
import { storageOf } from "../../../storage.js";
import { activate } from "../../../toolkit/activation.js";
import { drawScales } from "../eight-bit/scale-checks.js";
import { deal, dealtAxis, denseFactor, type Factor } from "../factors.js";
import { ungated } from "../gate.js";
import { layoutOfA, layoutOfB, layoutOfC } from "../operands.js";
import { multiplyClasses } from "../reference.js";
import { leastNormalHalf, outputSpacing } from "../tolerance.js";

const windowSpacing = 7;
const ones: Factor = {
  buffers: {},
  values: Float64Array.of(1),
  steps: { outer: 0, depth: 0, batch: 0 },
};

/** The factors and zero points take their whole range, and an i32 result must be exact. */
export function integerChecks(problem: GemmProblem, seed: number): Check[] {
  const { k, type, typeA, typeC, alpha, zeroPoints, activation } = problem;
  const random = seededRandom(seed);
  const draw = (of: ElementType) => (): number =>
    Math.floor(256 * random()) - (of === "i8" ? 128 : 0);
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
  const [scalesA, scalesB] = drawScales(problem, dealt, () =>
    Math.fround((1 + random()) / (157 * (k + 1) ** 0.25)),
  );
  const bias = drawValues(rows.count, () => (problem.bias ? Math.floor(8 * random()) - 4 : 0));

  const [sumsOfA, sumsOfB] = [
    multiplyClasses(a, ones, k, dealt),
    multiplyClasses(ones, b, k, dealt),
  ];
  const values = multiplyClasses(a, b, k, dealt).map((product, at) => {
    const [row, column] = [at % rows.count, Math.floor(at / rows.count) % columns.count];
    const [zeroA, added] = [zerosA[row] as number, bias[row] as number];
    const batch = Math.floor(at / (rows.count * columns.count));
    const scale = scalesA.at(row, batch, 0) * scalesB.at(column, batch, 0);
    const sum =
      product - zeroB * (sumsOfA[at] as number) - zeroA * ((sumsOfB[at] as number) - k * zeroB);
    return typeC === "i32"
      ? (sum + added) | 0
      : activate(ungated(activation), alpha * (sum | 0) * scale + added);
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
    ...scalesA.buffers,
    ...scalesB.buffers,
  };
  const tolerance =
    typeC === "i32"
      ? undefined
      : {
          absolute: typeC === "f16" ? leastNormalHalf : 4e-6,
          relative: outputSpacing[storageOf(typeC)] ?? 1e-6,
        };
  return [{ name: "random bytes", inputs, outputs: { c: { values, axes, tolerance } } }];
}
