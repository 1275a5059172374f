import type { ComplexPlan, GridPlan, RealPlan } from "../plan.js";
import type { Planner, RankedPlan } from "./solver.js";

/** Joins plans for the rows with plans for the columns, which are `rows` long. */
export function grid(
  rowPlans: readonly RankedPlan<ComplexPlan | RealPlan>[],
  rows: number,
  planner: Planner,
): RankedPlan<GridPlan>[] {
  const kept = 2 * planner.machine.breadth;
  const columnPlans = planner.complex(rows, { strided: true, convolved: false }).slice(0, kept);
  return rowPlans.slice(0, kept).flatMap((row) =>
    columnPlans.map((column) => ({
      plan: { kind: "2d", length: row.plan.length, row: row.plan, column: column.plan },
      cost: row.cost + column.cost * (row.plan.kind === "real" ? 0.5 : 1),
    })),
  );
}
