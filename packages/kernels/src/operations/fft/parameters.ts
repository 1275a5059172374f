import { decodePlan, type Plan, type Transform } from "@kernelpick/fft-planner";
import type { FftProblem } from "@kernelpick/problem-key";

/** The precisions that have kernels. */
export type Precision = "f32" | "f64";

/** What a kernel compiles in: all of its problem but the batch. */
export type FftShape = Pick<FftProblem, "n" | "rows" | "kind" | "direction"> & {
  readonly type: Precision;
};

/** `plan` is written as the planner's `encodePlan` writes it. */
export type FftParameters = FftShape & { readonly plan: string };

export function shapeOf({ n, rows, kind, direction, type }: FftProblem): FftShape {
  return { n, rows, kind, direction, type: type === "f64" ? "f64" : "f32" };
}

export function transformOf({ n, rows, kind }: FftShape): Transform {
  return { length: n, rows, real: kind !== "c2c" };
}

export function planOf(parameters: FftParameters): Plan {
  return decodePlan(parameters.plan, transformOf(parameters));
}

/** The size of a complex value. */
export function pointBytesOf(type: Precision): 8 | 16 {
  return type === "f64" ? 16 : 8;
}

/** Complex values in one row of the spectrum. */
export function binsOf({ n, kind }: FftShape): number {
  return kind === "c2c" ? n : Math.floor(n / 2) + 1;
}

/** Real values, counting two for a complex one, in one item of the batch. */
export function itemLengthsOf(shape: FftShape): { input: number; output: number } {
  const signal = shape.rows * shape.n * (shape.kind === "c2c" ? 2 : 1);
  const spectrum = shape.rows * 2 * binsOf(shape);
  return shape.kind === "c2r"
    ? { input: spectrum, output: signal }
    : { input: signal, output: spectrum };
}
