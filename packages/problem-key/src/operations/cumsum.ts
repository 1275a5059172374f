import { defineSchema, type Schema } from "../schema.js";
import { countValues, type Lines, lineFields } from "./lines.js";

/** The running sums along each line of x. */
export type CumsumProblem = Lines & {
  readonly op: "cumsum";
  /** Whether a sum leaves out the value at its own position. */
  readonly exclusive: boolean;
  /** Whether the sums run from the end of the line. */
  readonly reverse: boolean;
};

/** The schema of cumulative sums. */
export const cumsumSchema: Schema<CumsumProblem> = defineSchema<CumsumProblem>({
  op: "cumsum",
  fields: {
    ...lineFields,
    exclusive: { role: "flag", default: false },
    reverse: { role: "flag", default: false },
  },
  flops: countValues,
});
