import type { Problem } from "@kernelpick/problem-key";
import type { SelectorKernel } from "../selector.js";
import type { TimingTable } from "./timing-table.js";

/** Stands for the regret of a kernel that has no estimate. */
const unknown = 4;

/**
 * For each kernel, the logarithm of its estimated time over the least among some choices. A few
 * hundred timings cannot teach how tiles and waves fall, and an estimate knows much of that.
 */
export function estimatedRegrets(
  { estimateMicros }: TimingTable,
  kernels: readonly SelectorKernel[],
  problem: Problem,
  choices: readonly number[],
): Map<number, number> {
  const times = choices.map(
    (at) => estimateMicros?.(kernels[at] as SelectorKernel, problem) || Infinity,
  );
  const least = Math.min(...times);
  return new Map(
    choices.map((at, index) => [
      at,
      Math.min(unknown, Math.log((times[index] as number) / least) || 0),
    ]),
  );
}
