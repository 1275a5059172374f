import { createSelector } from "../file/validate.js";
import { select } from "../select.js";
import type { Selector } from "../selector.js";
import { failureFactor } from "./costs.js";
import type { LearntTree } from "./learn-tree.js";
import { type TimingTable, timeOf } from "./timing-table.js";

/** How a tree that serves several devices does on the problems that were timed on one of them. */
export interface DeviceScore {
  /** Which tree. */
  readonly tree: string;
  /** The operation. */
  readonly op: string;
  /** The device's name. */
  readonly device: string;
  /** The geometric mean of the device's best time over that of the tree's choice. */
  readonly efficiency: number;
}

/** A table, and the tree that its own device uses. */
interface Owner {
  readonly table: TimingTable;
  readonly tree: LearntTree;
}

function geometricMean(terms: readonly { value: number; weight: number }[]): number | null {
  const total = terms.reduce((sum, { weight }) => sum + weight, 0);
  const logarithm = terms.reduce((sum, { value, weight }) => sum + weight * Math.log(value), 0);
  return total > 0 ? Math.exp(logarithm / total) : null;
}

function overall(
  owners: readonly Owner[],
  figure: (tree: LearntTree) => number | null | undefined,
): number | null {
  return geometricMean(
    owners.flatMap(({ table, tree }) => {
      const value = figure(tree);
      const weight = table.rows.reduce((sum, row) => sum + row.weight, 0);
      return typeof value === "number" ? [{ value, weight }] : [];
    }),
  );
}

export function heldOutOverall(owners: readonly Owner[]): number | null {
  return overall(owners, (tree) => tree.heldOutEfficiency);
}

export function portfolioCurve(
  owners: readonly Owner[],
): { kernels: number; efficiency: number }[] {
  const length = Math.max(0, ...owners.map(({ tree }) => tree.portfolio.length));
  return Array.from({ length }, (_, at) => ({
    kernels: at + 1,
    efficiency: overall(owners, ({ portfolio }) => portfolio[at] ?? portfolio.at(-1)) ?? 1,
  }));
}

/**
 * For each row of a table, its best time over that of the first kernel in the selector's ranking
 * that has a time there. A row in which none has one counts as its slowest kernel.
 */
function efficiencies(selector: Selector, table: TimingTable): { value: number; weight: number }[] {
  return table.rows.flatMap((row) => {
    const times = Object.values(row.micros).filter(Number.isFinite);
    if (times.length === 0) return [];
    const { kernel } = select(selector, row.problem, {
      device: table.device,
      accept: (candidate) => {
        const time = timeOf(row, candidate);
        return table.columns ? Number.isFinite(time) : !Number.isNaN(time);
      },
    });
    const chosen = kernel ? timeOf(row, kernel) : Math.max(...times);
    const value = chosen > 0 ? Math.max(Math.min(...times) / chosen, 1 / failureFactor) : 1;
    return [{ value, weight: row.weight }];
  });
}

/** How well a selector chooses. Efficiency is the best time over the chosen kernel's. */
export interface Score {
  /** The weighted geometric mean over the rows. */
  readonly efficiency: number;
  /** The efficiency that one row in twenty falls below. */
  readonly fifthPercentile: number;
}

/**
 * Scores a selector on timings, by the first kernel in each ranking that was timed. Null if no row
 * has a time.
 *
 * @param selector - The selector to judge.
 * @param table - The timings to judge it by.
 * @example
 * ```js
 * import { createSelector, readTimingMatrix, scoreSelector } from "@kernelpick/selector";
 *
 * const { train } = readTimingMatrix([["n", "t:thin", "t:wide"], ["512", "80", "20"]]);
 * const alwaysThin = createSelector({
 *   kernels: train.kernels,
 *   library: { kind: "fallback", kernels: [0] },
 * });
 * console.log(scoreSelector(alwaysThin, train)?.efficiency.toFixed(2)); // → 0.25
 * ```
 */
export function scoreSelector(selector: Selector, table: TimingTable): Score | null {
  const terms = efficiencies(selector, table);
  const efficiency = geometricMean(terms);
  if (efficiency === null) return null;
  const sorted = Float64Array.from(terms, ({ value }) => value).sort();
  const place = 0.05 * (sorted.length - 1);
  const [below, above] = [Math.floor(place), Math.ceil(place)].map((at) => sorted[at]) as [
    number,
    number,
  ];
  return { efficiency, fifthPercentile: below + (above - below) * (place % 1) };
}

export function scoreOn(
  table: TimingTable,
  { kernels, library }: LearntTree,
  tree: string,
): DeviceScore | undefined {
  const score = scoreSelector(createSelector({ kernels, library }), table);
  return score
    ? { tree, op: table.op, device: table.device.name, efficiency: score.efficiency }
    : undefined;
}
