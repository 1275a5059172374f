import type { Example } from "@kernelpick/decision-tree";
import type { SelectorKernel } from "../selector.js";
import type { Applicability } from "./applicability.js";
import { isVendorAlgorithm, type TimingRow, type TimingTable, timeOf } from "./timing-table.js";

/** A kernel that fails where its predicate holds counts as this many times slower than the best. */
export const failureFactor = 100;

/** A time of 0 is a clock too coarse to tell. */
const leastMicros = 1e-6;

function cheapest(costs: readonly number[]): number {
  return Math.min(...costs.filter(Number.isFinite));
}

function costsOf(
  row: TimingRow,
  kernels: readonly SelectorKernel[],
  applies: Applicability | undefined,
  best: number,
): number[] {
  const times = kernels.map((kernel) => Math.max(leastMicros, timeOf(row, kernel)));
  if (!applies) return times.map((time) => time || Infinity);
  const canRun = applies(row.problem);
  return times.map((time, at) => (canRun(at) ? Math.min(time, best * failureFactor) : Infinity));
}

export function examplesOf(
  table: TimingTable,
  kernels: readonly SelectorKernel[],
  applies: Applicability | undefined,
): Example[] {
  const vendors = new Set(table.kernels.filter(isVendorAlgorithm).map(({ name }) => name));
  const bestOf = ({ micros }: TimingRow): number =>
    cheapest(Object.entries(micros).flatMap(([name, time]) => (vendors.has(name) ? [] : time)));
  return table.rows.map((row) => {
    const bestCost = Math.max(leastMicros, bestOf(row));
    return {
      key: [],
      costs: costsOf(row, kernels, applies, bestCost),
      bestCost,
      weight: row.weight,
      group: table.sizes.map((size) => row.problem[size]).join(),
    };
  });
}

export function isUseful({ costs, weight }: Example): boolean {
  return weight !== 0 && costs.some(Number.isFinite);
}
