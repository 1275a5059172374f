import { groupBy } from "../group-by.js";
import type { Target } from "./target.js";

/** A problem with this share of the workload's time is tuned whatever lies near it. */
const dominantShare = 0.01;
/** Ever finer cells, in octaves along each size. */
const cellOctaves = [8, 4, 2, 1, 0.5];

/** Calls times the time of one: what there is to gain on a problem. */
export function stakeOf(target: Target): number {
  return target.count * (target.bestMicros ?? 2 * target.floorMicros);
}

/**
 * Orders problems so that any prefix represents the workload well: those that dominate its time,
 * then the weightiest in each cell of ever finer grids over the sizes, then the rest.
 */
export function byPriority(targets: readonly Target[]): Target[] {
  const stakes = new Map(targets.map((target) => [target, target.count * target.floorMicros]));
  const stake = (target: Target): number => stakes.get(target) ?? 0;
  const sorted = targets.toSorted((first, second) => stake(second) - stake(first));
  const total = sorted.reduce((sum, target) => sum + stake(target), 0);
  const ordered = new Set(sorted.filter((target) => stake(target) >= dominantShare * total));
  for (const octaves of cellOctaves) {
    for (const [weightiest] of groupBy(sorted, (target) => cellOf(target, octaves)).values()) {
      if (weightiest) ordered.add(weightiest);
    }
  }
  return [...new Set([...ordered, ...sorted])];
}

function cellOf({ problem, family }: Target, octaves: number): string {
  const kind = Object.values(problem).filter((value) => typeof value !== "number");
  const sizes = family.sizes.map((size) => Math.floor(Math.log2(Number(problem[size])) / octaves));
  return `${kind} ${sizes}`;
}
