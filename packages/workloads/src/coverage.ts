import { type Problem, SchemaRegistry } from "@kernelpick/problem-key";
import type { Workload } from "./workload.js";

/** How much of a workload's arithmetic some of its problems account for. */
export interface Coverage {
  /** Of all calls, with the skipped ones whose arithmetic is known. */
  readonly flops: number;
  /** Of the calls to the covered problems. */
  readonly coveredFlops: number;
  /** The one over the other; null when no arithmetic is known. */
  readonly share: number | null;
}

/**
 * Weighs the covered problems against the whole, by call count times flops. Pass the registry that
 * the workload was read with, if there was one.
 *
 * @param workload - The workload, with what it skipped.
 * @param isCovered - Says whether a problem counts as covered.
 * @param schemas - The registry that the workload was read with.
 * @example
 * ```js
 * import { coverage, readWorkload } from "@kernelpick/workloads";
 *
 * const workload = await readWorkload(["gemm:m=8,n=8,k=8@3", "gemm:m=8,n=8,k=8,type=f16"]);
 * console.log(coverage(workload, ({ type }) => type === "f32").share); // → 0.75
 * ```
 */
export function coverage(
  { entries, skipped }: Pick<Workload, "entries" | "skipped">,
  isCovered: (problem: Problem) => boolean,
  schemas: SchemaRegistry = new SchemaRegistry(),
): Coverage {
  let flops = skipped.reduce((sum, skip) => sum + (skip.flops ?? 0), 0);
  let coveredFlops = 0;
  for (const { problem, count } of entries) {
    const work = count * (schemas.of(problem).flops(problem) ?? 0);
    flops += work;
    if (isCovered(problem)) coveredFlops += work;
  }
  return { flops, coveredFlops, share: flops > 0 ? coveredFlops / flops : null };
}
