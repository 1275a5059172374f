import type { FftProblem } from "@kernelpick/problem-key";
import type { Check, Pattern } from "../../check.js";
import { dealClasses, drawValues, seededRandom } from "../../random.js";
import { roundTo } from "../../storage.js";
import { itemLengthsOf, shapeOf } from "./parameters.js";
import { eachRow, referenceTransform } from "./reference.js";

/**
 * How far one value may stray, as a share of the outputs' root mean square. Rounding errors are
 * spread evenly and near normally over a transform's outputs, and the worst of millions is about
 * five times their root mean square, which must stay within 1e-6 in single precision.
 */
const tolerances = { f32: 5e-6, f64: 2e-14 };

/** The reference is computed for about this many values, and never for fewer than two signals. */
const referenceLength = 2 ** 16;

/** A transform is linear, so one check on random signals exercises every path through it. */
export function fftChecks(problem: FftProblem, seed: number): Check[] {
  const shape = shapeOf(problem);
  const lengths = itemLengthsOf(shape);
  const random = seededRandom(seed);
  const affordable = Math.max(2, Math.floor(referenceLength / lengths.input));
  const distinct = Math.min(problem.batch, 61, affordable);

  const isSpectrum = shape.kind === "c2r";
  const noise = drawValues(
    distinct * lengths[isSpectrum ? "output" : "input"],
    () => 2 * random() - 1,
  );
  const drawn = isSpectrum
    ? eachRow(noise, distinct, referenceTransform({ ...shape, kind: "r2c", direction: "forward" }))
    : noise;
  const inputs = drawn.map((value) => roundTo(shape.type, value));
  const outputs = eachRow(inputs, distinct, referenceTransform(shape));

  const dealt = dealClasses(problem.batch, distinct, random);
  const pattern = (values: Float64Array, length: number): Pattern => ({
    values,
    axes: [
      { extent: length, stride: 1, offsets: 1 },
      { extent: problem.batch, stride: length, offsets: dealt.map((signal) => signal * length) },
    ],
  });
  const energy = outputs.reduce((total, value) => total + value * value, 0);
  const absolute = tolerances[shape.type] * Math.sqrt(energy / Math.max(1, outputs.length));
  return [
    {
      name: "random",
      inputs: { input: pattern(inputs, lengths.input) },
      outputs: {
        output: { ...pattern(outputs, lengths.output), tolerance: { absolute, relative: 0 } },
      },
    },
  ];
}
