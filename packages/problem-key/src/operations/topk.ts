import { elementTypes, isBlockQuantised, isComplex } from "../element-type.js";
import type { ElementType, Fields, Problem } from "../problem.js";
import { defineSchema, type Schema } from "../schema.js";

/** The best k along the middle axis of a row-major tensor of shape [rows, n, inner]. */
export type TopkProblem = {
  readonly op: "topk";
  readonly rows: number;
  readonly n: number;
  readonly k: number;
  /** The product of the extents after the axis; 1 when the axis is the last. */
  readonly inner: number;
  readonly type: ElementType;
  readonly largest: boolean;
};

const orderedTypes = elementTypes.filter((type) => !isComplex(type) && !isBlockQuantised(type));

/** The schema of TopK. */
export const topkSchema: Schema<TopkProblem> = defineSchema<TopkProblem>({
  op: "topk",
  fields: {
    rows: { role: "parallel", basic: true, default: 1 },
    n: { role: "reduced" },
    k: { role: "reduced" },
    inner: { role: "parallel", default: 1 },
    type: { role: "type", values: orderedTypes, default: "f32" },
    largest: { role: "flag", default: true },
  },
  check: ({ n, k }) => k > n && `k=${k} is more than the n=${n} values to choose from`,
  // Every value is compared at least once.
  flops: ({ rows, n, inner }) => rows * n * inner,
});

/**
 * A TopK in its canonical form. Only `n` and `k` are required.
 *
 * @param fields - The sizes, and any other fields that differ from their defaults.
 * @example
 * ```js
 * import { topk } from "@kernelpick/problem-key";
 *
 * console.log(topk({ n: 50257, k: 50 }).largest); // → true
 * ```
 */
export function topk(fields: Fields): TopkProblem {
  return topkSchema.make(fields);
}

/**
 * Whether the problem is a TopK.
 *
 * @param problem - A problem of any operation.
 * @example
 * ```js
 * import { isTopk, parseProblem } from "@kernelpick/problem-key";
 *
 * console.log(isTopk(parseProblem("fft:n=256"))); // → false
 * ```
 */
export function isTopk(problem: Problem): problem is TopkProblem {
  return problem.op === "topk";
}
