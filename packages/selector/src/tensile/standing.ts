import type { Problem } from "@kernelpick/problem-key";
import type { Via } from "../selection.js";
import type { TunedSizes } from "./catalogue.js";

/**
 * How well a library knows a problem. A table's entry was `tuned` for these sizes or their range, or is `near`
 * (each size within a factor of 2) or `far`. Otherwise the solution is `predicted` by a tree, is a
 * `default` that no size chose, or there is `none`.
 */
export type Standing = "tuned" | "near" | "far" | "predicted" | "default" | "none";

const nearFactor = 2;

/** The greatest factor by which a size differs from the one that was tuned. */
export function factorBetween(call: Problem, tuned: TunedSizes): number {
  return Object.entries(tuned).reduce((greatest, [name, size]) => {
    const asked = Number(call[name] ?? size);
    return asked === size ? greatest : Math.max(greatest, asked / size, size / asked);
  }, 1);
}

export function standingOf(via: Via, factor: number | undefined): Standing {
  if (factor === 1) return "tuned";
  if (factor !== undefined) return factor <= nearFactor ? "near" : "far";
  if (via === "none") return "none";
  return via === "tree" ? "predicted" : "default";
}
