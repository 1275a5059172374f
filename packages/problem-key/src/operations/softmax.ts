import { defineSchema, type Schema } from "../schema.js";

/** The softmax of each row of a tight, row-major matrix. */
export type SoftmaxProblem = {
  readonly op: "softmax";
  readonly rows: number;
  readonly n: number;
  readonly type: "f32" | "f16" | "bf16";
  /** Whether the result is the softmax's logarithm. */
  readonly log: boolean;
};

/** The schema of softmax. */
export const softmaxSchema: Schema<SoftmaxProblem> = defineSchema<SoftmaxProblem>({
  op: "softmax",
  fields: {
    rows: { role: "parallel", default: 1 },
    n: { role: "reduced" },
    type: { role: "type", values: ["f32", "f16", "bf16"], default: "f32" },
    log: { role: "flag", default: false },
  },
  operands: ["input", "output"],
  // A comparison, a difference, an exponential, a sum and a product for each element.
  flops: ({ rows, n }) => 5 * rows * n,
});
