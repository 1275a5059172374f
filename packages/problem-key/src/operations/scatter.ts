import { defineSchema, type Schema } from "../schema.js";
import { type TensorType, writtenType } from "./tensor-type.js";
import {
  checkRank,
  countPositions,
  type Extents,
  extentFields,
  type IndexedAxis,
  indexedAxisFields,
  type View,
  viewFields,
} from "./views.js";

const reductions = ["none", "add", "mul", "max", "min"] as const;

/**
 * Puts each element of x into y, `index × yStep` elements beyond its position there. A negative
 * index counts back from `yCount`, and one that is out of range is dropped. The rest of y stays.
 */
export type ScatterProblem = Extents &
  View<"x" | "index" | "y"> &
  IndexedAxis<"y"> & {
    readonly op: "scatter";
    readonly type: TensorType;
    readonly indexType: "i32" | "i64";
    /** How an element joins what y holds. With `none` it replaces that, and indices must differ. */
    readonly reduction: (typeof reductions)[number];
  };

/** The schema of scatters. */
export const scatterSchema: Schema<ScatterProblem> = defineSchema<ScatterProblem>({
  op: "scatter",
  fields: {
    ...extentFields,
    type: writtenType,
    indexType: { role: "type", values: ["i32", "i64"], default: "i64" },
    reduction: { role: "flag", values: reductions, default: "none" },
    ...viewFields("x"),
    ...viewFields("index"),
    ...viewFields("y"),
    ...indexedAxisFields("y"),
  },
  check: (problem) => checkRank(problem, "n"),
  flops: countPositions,
});
