import { holds } from "@kernelpick/predicates";
import type { Problem } from "@kernelpick/problem-key";
import { createSelector } from "../file/validate.js";
import { KernelList } from "../kernel-list.js";
import { declareSchemas } from "../schemas.js";
import { type Selector, type SelectorDevice, SelectorError } from "../selector.js";
import { type GroupTree, operationLibrary } from "./assemble.js";
import { type DeviceGroup, groupDevices } from "./device-groups.js";
import { barredWhereFailed } from "./failures.js";
import { type LearnOptions, type LearntTree, learnTree } from "./learn-tree.js";
import { type DeviceScore, heldOutOverall, portfolioCurve, scoreOn } from "./scores.js";
import { described, type TimingTable } from "./timing-table.js";
import { worstCaseTable } from "./worst-case.js";

/** A selector, and how well it does. Efficiency is the best time over the chosen kernel's. */
export interface LearntSelector {
  /** What to ship. */
  readonly selector: Selector;
  /** The leaves of all its trees. */
  readonly leaves: number;
  /** How many kernels it names. */
  readonly kernels: number;
  /** Of each device's own tree, on shapes held out in turn; null if there was but one shape. */
  readonly heldOutEfficiency: number | null;
  /**
   * The efficiency of a perfect choice among the most useful 1, 2, … kernels of each table. Where a
   * table has estimates, it goes by their corrected values.
   */
  readonly portfolio: readonly { readonly kernels: number; readonly efficiency: number }[];
  /** How each default that serves several devices does on each of them, the worst first. */
  readonly defaults: readonly DeviceScore[];
  /**
   * The share of time that the tree is expected to lose on a problem. It is large where the
   * models behind the tree disagree, which is where a new measurement tells the most.
   */
  doubt(problem: Problem, device?: SelectorDevice): number;
}

function learnGroup(group: DeviceGroup, options: LearnOptions): GroupTree {
  const [only, ...others] = group.tables;
  const isOwn = only !== undefined && others.length === 0;
  const table = isOwn ? only : worstCaseTable(group.tables);
  function learn(): LearntTree {
    const devices = group.tables.map(({ device }) => device);
    const tree = learnTree(table, options, devices);
    const problems = [...table.rows.map(({ problem }) => problem), ...(table.expected ?? [])];
    return { ...tree, kernels: only?.specialiser?.adapt(tree.kernels, problems) ?? tree.kernels };
  }
  return { ...group, tree: isOwn && options.refine ? options.refine(table, learn) : learn() };
}

/**
 * Learns one selector from the timings of any operations on any devices. A problem gets the kernel
 * that won it on that device, or else the choice of the device's tree, its architecture's, its
 * vendor's or its back end's. A tree that serves several devices is learnt for the worst of them.
 *
 * @param given - A table of timings for each operation and device, as from `timingTables`.
 * @param options - Limits on the trees' leaves and kernels, the effort, and the seed.
 * @example
 * ```js
 * import { learnSelector, readTimingMatrix, select } from "@kernelpick/selector";
 *
 * const { train } = readTimingMatrix([
 *   ["n", "t:thin", "t:wide"],
 *   ...Array.from({ length: 64 }, (_, row) => [4 * row + 1, 4 * row + 1, 100].map(String)),
 * ]);
 * const { selector } = learnSelector([train]);
 * console.log(select(selector, train.rows[0].problem).kernel?.name); // → thin
 * ```
 */
export function learnSelector(
  given: readonly TimingTable[],
  options: LearnOptions = {},
): LearntSelector {
  const tables = given.filter(({ rows }) => rows.length > 0).map(described);
  if (tables.length === 0) throw new SelectorError("there are no timings to learn from");
  const list = new KernelList();
  const operations = [...new Set(tables.map(({ op }) => op))].map((op) => {
    const own = tables.filter((table) => table.op === op);
    const groups = groupDevices(own.filter(({ exactOnly }) => !exactOnly)).map((group) =>
      learnGroup(group, options),
    );
    return { op, groups, library: operationLibrary(own, groups, list, options) };
  });
  const devices = new Map(tables.map(({ device }) => [JSON.stringify(device), device]));
  const entries = operations.map(({ op, library }) => ({ value: op, library }));
  const columns = tables[0]?.columns;
  const groups = operations.flatMap((operation) => operation.groups);
  const owners = tables.flatMap((table) => {
    const group = groups.find((candidate) => candidate.tables.includes(table));
    return group ? [{ table, tree: group.tree }] : [];
  });
  // Corrections hold all the caution that is needed.
  const isCorrected = (op: string): boolean =>
    owners.some(({ table, tree }) => table.op === op && tree.library.corrections);
  const leeways = tables.flatMap(({ op, leeway }) =>
    leeway ? [[op, isCorrected(op) ? 1 : leeway]] : [],
  );
  const selector = createSelector({
    devices: columns ? [] : [...devices.values()],
    ...(columns && { columns }),
    ...(leeways.length > 0 && { leeways: Object.fromEntries(leeways) }),
    ...declareSchemas(tables.map(({ schema }) => schema)),
    kernels: barredWhereFailed(list.kernels, tables),
    library: { kind: "map", feature: "op", entries },
  });
  return {
    selector,
    leaves: groups.reduce((sum, { tree }) => sum + tree.library.leaves.length, 0),
    kernels: list.kernels.length,
    heldOutEfficiency: heldOutOverall(owners),
    portfolio: portfolioCurve(owners),
    defaults: groups
      .filter((group) => group.tables.length > 1)
      .flatMap(({ label, tables: members, tree }) =>
        members.flatMap((table) => scoreOn(table, tree, label) ?? []),
      )
      .sort((a, b) => a.efficiency - b.efficiency),
    doubt(problem: Problem, device: SelectorDevice | undefined = tables[0]?.device): number {
      const candidates = operations.find(({ op }) => op === problem.op)?.groups;
      return (
        candidates?.find(({ predicate }) => holds(predicate, { device }))?.tree.doubt(problem) ?? 0
      );
    },
  };
}
