/** An export has no estimates, so the tree that it holds is grown to choose as they do. */
import type { Problem } from "@kernelpick/problem-key";
import { distilTree, type Selector, type TimingTable } from "@kernelpick/selector";
import type { Setting } from "../kernel-space.js";
import { learning } from "../policy.js";
import { editTrees, withRegions } from "./edit-trees.js";
import type { ShapeSampler } from "./shape-sampler.js";
import { CorrectedEstimates } from "./teacher.js";
import { rowsIn } from "./timing-tables.js";

/** What distilling may take, for all operations together. */
interface Allowance {
  readonly effort: number;
  readonly end: number;
}

/** Regrows these tables' trees from their corrections. */
export function withDistilledTrees(
  selector: Selector,
  tables: readonly TimingTable[],
  setting: Setting,
  sampler: ShapeSampler,
  { effort, end }: Allowance,
): Selector {
  const waiting = new Set(tables);
  return editTrees(selector, (tree, op, enlist) => {
    const table = tables.find((of) => of.op === op);
    const { corrections } = tree;
    if (!table || !corrections) return tree;
    const milliseconds = ((end - performance.now()) * table.rows.length) / rowsIn([...waiting]);
    waiting.delete(table);
    const count = (effort * learning.distilledProblems * table.rows.length) / rowsIn(tables);
    const teacher = new CorrectedEstimates(tree, selector.kernels, table, setting);
    const { library, kernels } = distilTree(
      table,
      teacher,
      drawsFor(table, sampler, count),
      milliseconds,
    );
    const positions = kernels.map(enlist);
    const leaves = library.leaves.map((leaf) => leaf.map((at) => positions[at] as number));
    const cuts = { features: tree.features, splits: corrections.splits };
    return withRegions({ ...library, leaves }, cuts, corrections.leaves);
  });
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
