import { typeSpellings } from "./element-type.js";
import { essentialsOf, usualDirection } from "./essentials.js";
import { FieldReader, type Fields, spellings } from "./fields.js";
import type { Operation } from "./operation.js";
import type { FftProblem } from "./problem.js";
import { ProblemError } from "./problem-error.js";

const names = spellings("n", "rows", "batch", "kind", "direction", "type");
const kinds = spellings("c2c", "r2c", "c2r");
const directions = spellings("forward", "inverse");
const realTypes = new Map(
  [...typeSpellings].filter(([, type]) => ["f16", "bf16", "f32", "f64"].includes(type)),
);

/** A batch of Fourier transforms in its canonical form. Only the length `n` is required. */
export function fft(fields: Fields): FftProblem {
  const read = new FieldReader("fft", names, fields);
  const kind = read.choice("kind", kinds, "c2c");
  const direction = read.choice("direction", directions, usualDirection(kind));
  if (kind !== "c2c" && direction !== usualDirection(kind)) {
    throw new ProblemError(`kind=${kind} is always ${usualDirection(kind)}, not ${direction}`);
  }
  return {
    op: "fft",
    n: read.size("n", 1),
    rows: read.size("rows", 1, 1),
    batch: read.size("batch", 0, 1),
    kind,
    direction,
    type: read.choice("type", realTypes, "f32"),
  };
}

export const fftOperation: Operation<FftProblem> = {
  names,
  make: fft,
  change: (problem: FftProblem, changes: Fields): FftProblem =>
    fft({ ...essentialsOf(problem), ...changes }),
  // The customary count, that of a radix-2 transform, whatever the algorithm.
  flops: ({ n, rows, batch, kind }: FftProblem): number =>
    (kind === "c2c" ? 5 : 2.5) * n * rows * Math.log2(n * rows) * batch,
};
