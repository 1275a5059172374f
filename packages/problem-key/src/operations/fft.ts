import type { ElementType, Fields, Problem } from "../problem.js";
import { ProblemError } from "../problem-error.js";
import { defineSchema, type Schema } from "../schema.js";

/** A batch of unnormalised Fourier transforms, packed tightly, out of place. */
export type FftProblem = {
  readonly op: "fft";
  /** The length along the contiguous axis; for `r2c` and `c2r`, that of the real signal. */
  readonly n: number;
  /** The length along the second axis of a 2-D transform; 1 for a 1-D one. */
  readonly rows: number;
  readonly batch: number;
  readonly kind: "c2c" | "r2c" | "c2r";
  /** `r2c` is always forward and `c2r` always inverse. */
  readonly direction: "forward" | "inverse";
  /** The type of a real value, and of each half of a complex one. */
  readonly type: ElementType;
};

/** The schema of Fourier transforms. */
export const fftSchema: Schema<FftProblem> = defineSchema<FftProblem>({
  op: "fft",
  fields: {
    n: { role: "reduced", least: 1 },
    rows: { role: "parallel", least: 1, default: 1 },
    batch: { role: "parallel", basic: true, default: 1 },
    kind: { role: "flag", values: ["c2c", "r2c", "c2r"], default: "c2c" },
    direction: {
      role: "flag",
      values: ["forward", "inverse"],
      derived: ["if", "kind", "c2r", ["word", "inverse"], ["word", "forward"]],
    },
    type: { role: "type", values: ["f16", "bf16", "f32", "f64"], default: "f32" },
  },
  normalise(given, withDefaults) {
    const problem = withDefaults(given);
    const { kind, direction } = withDefaults({ ...given, direction: undefined });
    if (kind === "c2c" || problem.direction === direction) return problem;
    throw new ProblemError(`kind=${kind} is always ${direction}, not ${problem.direction}`);
  },
  // The customary count, that of a radix-2 transform, whatever the algorithm.
  flops: ({ n, rows, batch, kind }) =>
    (kind === "c2c" ? 5 : 2.5) * n * rows * Math.log2(n * rows) * batch,
});

/**
 * A batch of Fourier transforms in its canonical form. Only the length `n` is required.
 *
 * @param fields - The length, and any other fields that differ from their defaults.
 * @example
 * ```js
 * import { fft } from "@kernelpick/problem-key";
 *
 * console.log(fft({ n: 1000, kind: "c2r" }).direction); // → inverse
 * ```
 */
export function fft(fields: Fields): FftProblem {
  return fftSchema.make(fields);
}

/**
 * Whether the problem is an FFT.
 *
 * @param problem - A problem of any operation.
 * @example
 * ```js
 * import { isFft, parseProblem } from "@kernelpick/problem-key";
 *
 * console.log(isFft(parseProblem("fft:n=256"))); // → true
 * ```
 */
export function isFft(problem: Problem): problem is FftProblem {
  return problem.op === "fft";
}
