import { type Problem, problemFlops } from "@kernelpick/problem-key";

/** A distinct problem of a workload. */
export interface Called {
  /** What is called. */
  readonly problem: Problem;
  /** How often. */
  readonly count: number;
}

/** What tuning a problem is worth. */
export interface Priority {
  /** The arithmetic of all its calls. */
  readonly flops: number;
  /** That arithmetic as a part of the workload's, from 0 to 1. */
  readonly share: number;
}

/** Orders problems by call count times flops, the greatest first. Equals keep their order. */
export function byPriority<Item extends Called>(items: readonly Item[]): (Item & Priority)[] {
  const flopsOf = ({ problem, count }: Called): number => count * (problemFlops(problem) ?? 0);
  const total = items.reduce((sum, item) => sum + flopsOf(item), 0);
  return items
    .map((item) => ({ ...item, flops: flopsOf(item), share: total && flopsOf(item) / total }))
    .sort((a, b) => b.flops - a.flops);
}
