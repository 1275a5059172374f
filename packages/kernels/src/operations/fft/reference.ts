import { forwardTransform, swapped } from "./float64.js";
import { binsOf, type FftShape } from "./parameters.js";

type Step = (values: Float64Array) => Float64Array;

/** Prepares the float64 transform of one item of a batch. */
export function referenceTransform(shape: FftShape): Step {
  const { n, rows, kind, direction } = shape;
  const bins = binsOf(shape);
  const complex = (length: number): Step => {
    const forward = forwardTransform(length);
    return direction === "forward" ? forward : (points) => swapped(forward(swapped(points)));
  };
  const [row, column] = [complex(n), complex(rows)];
  const eachColumn: Step = (item) =>
    rows === 1 ? item : transposed(eachRow(transposed(item, rows), bins, column), bins);
  if (kind === "c2r") {
    const toReal: Step = (spectrum) => realParts(row(mirrored(spectrum, n)));
    return (item) => eachRow(eachColumn(item), rows, toReal);
  }
  const fromReal: Step = (signal) => row(widened(signal)).subarray(0, 2 * bins);
  return (item) => eachColumn(eachRow(item, rows, kind === "r2c" ? fromReal : row));
}

/** Applies a step to each of the equal rows that `values` holds. */
export function eachRow(values: Float64Array, rows: number, step: Step): Float64Array {
  const width = values.length / rows;
  let results = new Float64Array(0);
  for (let row = 0; row < rows; row++) {
    const result = step(values.subarray(row * width, (row + 1) * width));
    if (row === 0) results = new Float64Array(rows * result.length);
    results.set(result, row * result.length);
  }
  return results;
}

function transposed(points: Float64Array, rows: number): Float64Array {
  const columns = points.length / 2 / rows;
  return points.map((_, at) => {
    const [column, row] = [Math.floor(at / 2 / rows), (at >>> 1) % rows];
    return points[2 * (row * columns + column) + (at & 1)] as number;
  });
}

function widened(signal: Float64Array): Float64Array {
  return new Float64Array(2 * signal.length).map((_, at) =>
    at & 1 ? 0 : (signal[at / 2] as number),
  );
}

function realParts(points: Float64Array): Float64Array {
  return new Float64Array(points.length / 2).map((_, index) => points[2 * index] as number);
}

/** Completes half a spectrum by conjugate symmetry. */
function mirrored(spectrum: Float64Array, length: number): Float64Array {
  const whole = new Float64Array(2 * length);
  whole.set(spectrum);
  for (let bin = spectrum.length / 2; bin < length; bin++) {
    whole[2 * bin] = spectrum[2 * (length - bin)] as number;
    whole[2 * bin + 1] = -(spectrum[2 * (length - bin) + 1] as number);
  }
  return whole;
}
