import type { RealPlan } from "../plan.js";
import type { Planner, RankedPlan } from "./solver.js";

/** The length of the complex transform that computes a real one. */
export function complexLength(length: number): number {
  return length % 2 === 0 ? length / 2 : length;
}

/** Packs an even real signal into a complex one of half the length, and widens an odd one. */
export function real(length: number, planner: Planner): RankedPlan<RealPlan>[] {
  const inner = complexLength(length);
  return planner.complex(inner, { strided: false, convolved: false }).map(({ plan, cost }) => ({
    plan: { kind: "real", length, complex: plan },
    cost: (cost * inner) / length,
  }));
}
