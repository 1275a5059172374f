import { NearestCache, problemDistanceFor } from "@kernelpick/kernel-cache-nearest";
import { holds } from "@kernelpick/predicates";
import { type Problem, SchemaRegistry } from "@kernelpick/problem-key";
import type { SelectorKernel } from "../selector.js";
import { failureFactor } from "./costs.js";
import { type DescribedTable, type TimingRow, timeOf } from "./timing-table.js";

/** How many times slower than a row's best each of its kernels is, by name. */
function slowdownsOf(row: TimingRow, kernels: readonly SelectorKernel[]): Map<string, number> {
  const timed = kernels.filter((kernel) => !kernel.vendor && !Number.isNaN(timeOf(row, kernel)));
  const best = Math.min(...timed.map((kernel) => timeOf(row, kernel)));
  return new Map(
    timed.map((kernel) => [kernel.name, Math.min(failureFactor, timeOf(row, kernel) / best || 1)]),
  );
}

/** What a kernel is taken to lose on a device that never timed it. */
const unknownSlowdown = 3;

/**
 * Estimates kernels' slowdowns on one device: from its nearest problem if they were timed there,
 * and otherwise from their record, with one pessimistic entry added to it.
 */
function estimator({
  rows,
  kernels,
  schema,
}: DescribedTable): (problem: Problem) => (name: string) => number {
  const slowdowns = rows.map((row) => slowdownsOf(row, kernels));
  const usual = new Map(
    kernels.map(({ name }) => {
      const record = [unknownSlowdown, ...slowdowns.flatMap((row) => row.get(name) ?? [])];
      return [name, Math.exp(record.reduce((sum, one) => sum + Math.log(one), 0) / record.length)];
    }),
  );
  const distance = problemDistanceFor(new SchemaRegistry([schema]));
  const nearest = new NearestCache<Problem, Map<string, number> | undefined>(distance);
  for (const [at, { problem }] of rows.entries()) nearest.add(problem, slowdowns[at]);
  return (problem) => {
    const row = nearest.query(problem, () => true).nearest(0)?.value;
    return (name) => row?.get(name) ?? usual.get(name) ?? unknownSlowdown;
  };
}

/**
 * One table for several devices, in which a kernel's time is its worst slowdown on any of them
 * that can run it. Times from different devices are never compared.
 */
export function worstCaseTable(tables: readonly DescribedTable[]): DescribedTable {
  const first = tables[0] as DescribedTable;
  const kernels = new Map(
    tables.flatMap((table) => table.kernels.map((kernel) => [kernel.name, kernel])),
  );
  const estimators = tables.map(estimator);
  const merged = new Map<string, { problem: Problem; weight: number; timed: Set<string> }>();
  for (const { rows } of tables) {
    const total = rows.reduce((sum, { weight }) => sum + weight, 0) || 1;
    for (const { problem, weight, micros } of rows) {
      const entry = merged.get(first.schema.format(problem)) ?? {
        problem,
        weight: 0,
        timed: new Set(),
      };
      entry.weight += weight / total;
      for (const name of Object.keys(micros)) entry.timed.add(name);
      merged.set(first.schema.format(problem), entry);
    }
  }
  const rows = [...merged.values()].map(({ problem, weight, timed }) => {
    const devices = tables.map(({ device }, at) => ({
      subject: { ...problem, device },
      slowdown: (estimators[at] as ReturnType<typeof estimator>)(problem),
    }));
    const micros = [...kernels.values()].flatMap(({ name, predicate }) => {
      const able = timed.has(name)
        ? devices.filter(({ subject }) => holds(predicate, subject))
        : [];
      return able.length === 0
        ? []
        : [[name, Math.max(...able.map(({ slowdown }) => slowdown(name)))]];
    });
    return { problem, weight, micros: Object.fromEntries(micros) };
  });
  return {
    ...first,
    device: { name: "" },
    kernels: [...kernels.values()],
    rows,
  };
}
