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

/**
 * Orders problems by call count times flops, the greatest first. Equals keep their order.
 *
 * @param items - Problems with their call counts.
 * @example
 * ```js
 * import { gemm } from "@kernelpick/problem-key";
 * import { byPriority } from "@kernelpick/selector/tensile";
 *
 * const [first] = byPriority([
 *   { problem: gemm({ m: 512, n: 512, k: 512 }), count: 1 },
 *   { problem: gemm({ m: 256, n: 256, k: 256 }), count: 100 },
 * ]);
 * console.log(first.problem.m); // → 256
 * ```
 */
export function byPriority<Item extends Called>(items: readonly Item[]): (Item & Priority)[] {
  const flopsOf = ({ problem, count }: Called): number => count * (problemFlops(problem) ?? 0);
  const total = items.reduce((sum, item) => sum + flopsOf(item), 0);
  return items
    .map((item) => ({ ...item, flops: flopsOf(item), share: total && flopsOf(item) / total }))
    .sort((a, b) => b.flops - a.flops);
}
