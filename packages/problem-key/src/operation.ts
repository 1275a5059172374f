import type { FieldNames, Fields } from "./fields.js";
import type { Problem } from "./problem.js";

/** All that this package knows about one built-in operation. */
export interface Operation<Own extends Problem = Problem> {
  readonly names: FieldNames;
  make(fields: Fields): Own;
  /** `changes` are under their proper names. */
  change(problem: Own, changes: Fields): Own;
  flops(problem: Own): number;
}
