import type { Machine, Use } from "../machines/machine.js";
import type { ComplexPlan, Plan, StockhamPlan } from "../plan.js";

/** A plan and its place in a ranking. */
export interface RankedPlan<Kind extends Plan = Plan> {
  readonly plan: Kind;
  /** The estimated time, where copying a complex signal of the same size takes 1. */
  readonly cost: number;
}

/** What a solver asks for the plans of its subproblems. Answers come best first. */
export interface Planner {
  readonly machine: Machine;
  kernels(length: number, use: Use): readonly RankedPlan<StockhamPlan>[];
  complex(length: number, use: Use): readonly RankedPlan<ComplexPlan>[];
}

/** One way to reduce a complex transform. Where it does not apply, it gives no plans. */
export type Solver = (length: number, use: Use, planner: Planner) => RankedPlan<ComplexPlan>[];
