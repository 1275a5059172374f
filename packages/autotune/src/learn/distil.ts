/** An export has no estimates, so the tree that it holds is grown to choose as they do. */
import type { Problem } from "@kernelpick/problem-key";
import { distilTree, type LearntTree, type TimingTable } from "@kernelpick/selector";
import { learning } from "../policy.js";
import type { Allowance, CorrectedRegions } from "./corrected-regions.js";
import type { ShapeSampler } from "./shape-sampler.js";
import { CorrectedEstimates } from "./teacher.js";

/** A tree that chooses as the corrected estimates do, on such problems as a sampler draws. */
export function distil(
  table: TimingTable,
  corrected: CorrectedRegions,
  sampler: ShapeSampler,
  { effort, end }: Allowance,
): LearntTree {
  return distilTree(
    table,
    new CorrectedEstimates(corrected, table.sizes),
    drawsFor(table, sampler, effort * learning.distilledProblems),
    end - performance.now(),
  );
}

function* drawsFor(
  { op, expected = [] }: TimingTable,
  sampler: ShapeSampler,
  count: number,
): Generator<readonly Problem[], void> {
  // These end with the problems that the run never reached.
  for (const problem of expected.toReversed()) yield [problem];
  for (let drawn = 0; drawn < count; ) {
    const problems = sampler.drawOf(op);
    drawn += Math.max(1, problems.length);
    yield problems;
  }
}
