import { defineSchema, type Schema } from "../schema.js";

/** Normalises each row x of a tight, row-major matrix, and then applies any scale and bias. */
export type NormProblem = {
  readonly op: "norm";
  readonly rows: number;
  readonly n: number;
  /** `layer` gives (x − mean) / √(variance + epsilon), and `rms` gives x / √(mean of x² + epsilon). */
  readonly kind: "layer" | "rms";
  /** The type of every operand. The statistics are f32. */
  readonly type: "f32" | "f16" | "bf16";
  readonly epsilon: number;
  /** Whether each row is multiplied by a vector of n elements. */
  readonly scale: boolean;
  /** Whether a vector of n elements is then added to each row. */
  readonly bias: boolean;
  /** Whether x is the sum of the input and a second matrix, rounded to `type`. */
  readonly residual: boolean;
  /** Whether that sum is written too, for the next layer's residual. */
  readonly sum: boolean;
};

/** The schema of layer and RMS normalisation. */
export const normSchema: Schema<NormProblem> = defineSchema<NormProblem>({
  op: "norm",
  fields: {
    rows: { role: "parallel", default: 1 },
    n: { role: "reduced" },
    kind: { role: "flag", values: ["layer", "rms"], default: "layer" },
    type: { role: "type", values: ["f32", "f16", "bf16"], default: "f32" },
    epsilon: { role: "scalar", default: 1e-5 },
    scale: { role: "flag", default: false },
    bias: { role: "flag", default: false },
    residual: { role: "flag", default: false },
    sum: { role: "flag", default: false },
  },
  operands: ["input", "output", "scale", "bias", "residual", "sum"],
  check({ epsilon, residual, sum }) {
    if (epsilon < 0) return `epsilon must not be negative, and is ${epsilon}`;
    return sum && !residual && "sum=true writes input + residual, so it needs residual=true";
  },
  flops: ({ rows, n, kind, scale, bias, residual }) =>
    ((kind === "layer" ? 5 : 3) + Number(scale) + Number(bias) + Number(residual)) * rows * n,
});
