import { defineSchema, type Schema } from "../schema.js";
import { countValues, type Lines, lineFields } from "./lines.js";

// biome-ignore format: a table
const kinds = [
  "sum", "mean", "prod", "max", "min", "l1", "l2", "sumSquare", "logSumExp", "argMax", "argMin",
] as const;

/** One value for each line of x. y has shape [rows, inner], and holds i64 for `argMax` and `argMin`. */
export type ReduceProblem = Lines & {
  readonly op: "reduce";
  readonly kind: (typeof kinds)[number];
  /** Whether `argMax` and `argMin` give the last of equal values, and not the first. */
  readonly last: boolean;
};

/** The schema of reductions. */
export const reduceSchema: Schema<ReduceProblem> = defineSchema<ReduceProblem>({
  op: "reduce",
  fields: {
    ...lineFields,
    kind: { role: "flag", values: kinds, default: "sum" },
    last: { role: "flag", default: false },
  },
  check: ({ kind, n }) => kind.startsWith("arg") && n === 0 && `${kind} needs an n above 0`,
  flops: countValues,
});
