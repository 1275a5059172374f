/**
 * Plans for Fourier transforms of any length, as plain JSON.
 * @module
 */
export { decodePlan, encodePlan } from "./encoding.js";
export { formatPlan } from "./format.js";
export type { CpuTarget } from "./machines/cpu.js";
export { type GpuTarget, registersPerThread, sharedPoints } from "./machines/gpu-cost.js";
export type {
  BluesteinPlan,
  ComplexPlan,
  GridPlan,
  Plan,
  RealPlan,
  SplitPlan,
  StockhamPlan,
} from "./plan.js";
export { planFft, rankPlans } from "./planner.js";
export type { RankedPlan } from "./solvers/solver.js";
export { maximumLength, PlanError, type Transform } from "./transform.js";
