import type { Example } from "@kernelpick/decision-tree";
import { holds } from "@kernelpick/predicates";
import type { Problem } from "@kernelpick/problem-key";
import type { SelectorDevice, SelectorKernel } from "../selector.js";
import { type TimingRow, type TimingTable, timeOf } from "./timing-table.js";

/** A kernel that fails where its predicate holds counts as this many times slower than the best. */
export const failureFactor = 100;

/** A time of 0 is a clock too coarse to tell. */
const leastMicros = 1e-6;

export function cheapest(costs: readonly number[]): number {
  return Math.min(...costs.filter(Number.isFinite));
}

/** Whether each kernel can run a problem. */
type Applicability = (problem: Problem, kernels: readonly SelectorKernel[]) => boolean[];

export function onAnyOf(devices: readonly SelectorDevice[]): Applicability {
  return (problem, kernels) => {
    const subjects = devices.map((device) => ({ ...problem, device }));
    return kernels.map(({ predicate }) => subjects.some((subject) => holds(predicate, subject)));
  };
}

function costsOf(
  row: TimingRow,
  kernels: readonly SelectorKernel[],
  applies: Applicability | undefined,
): number[] {
  const times = kernels.map((kernel) => Math.max(leastMicros, timeOf(row, kernel)));
  if (!applies) return times.map((time) => time || Infinity);
  const best = cheapest(times);
  return applies(row.problem, kernels).map((canRun, at) =>
    canRun ? Math.min(times[at] as number, best * failureFactor) : Infinity,
  );
}

export function examplesOf(
  table: TimingTable,
  kernels: readonly SelectorKernel[],
  applies: Applicability | undefined,
): Example[] {
  return table.rows.map((row) => ({
    key: [],
    costs: costsOf(row, kernels, applies),
    weight: row.weight,
    group: table.sizes.map((size) => row.problem[size]).join(),
  }));
}

export function isUseful({ costs, weight }: Example): boolean {
  return weight !== 0 && costs.some(Number.isFinite);
}
