import { formatProblem, type Problem } from "@kernelpick/problem-key";
import { type SizeRange, sizeAt, spread } from "../size-range.js";
import type { Workload, WorkloadSink } from "../workload.js";
import { WorkloadBuilder } from "../workload-builder.js";
import { ifValid } from "../workload-error.js";
import { type Choice, isRange, type Scenario } from "./bindings.js";

export type Dims = Record<string, number | string>;

interface Destination {
  readonly source: string;
  readonly scenario: Scenario;
  readonly sink: WorkloadSink;
}

/** Vision models often run only at multiples of their total stride, so a draw falls back on those. */
const alignments = [1, 2, 4, 8, 16, 32, 64];

function aligned(size: number, { min, max }: SizeRange, step: number): number {
  const [lowest, highest] = [Math.ceil(min / step) * step, Math.floor(max / step) * step];
  if (lowest > highest) return size;
  return Math.min(highest, Math.max(lowest, Math.round(size / step) * step));
}

/** One draw of the ranges as it fell, then rounded ever more coarsely. */
function candidates(picked: readonly [string, Choice][], random: () => number): Dims[] {
  const sizes = picked.map(([, choice]) => (isRange(choice) ? sizeAt(choice, random()) : 0));
  return alignments.map((step) =>
    Object.fromEntries(
      picked.map(([name, choice], index) => [
        name,
        isRange(choice) ? aligned(sizes[index] as number, choice, step) : choice,
      ]),
    ),
  );
}

/** Adds the mean of the runs, times the scenario's weight. */
function addRuns(runs: readonly Workload[], { scenario, sink }: Destination): void {
  // Summed before they are divided, so that a count which every run has stays whole.
  const totals = new WorkloadBuilder();
  for (const { entries, skipped } of runs) {
    for (const entry of entries) totals.add(entry);
    for (const skip of skipped) totals.skip(skip);
  }
  const weighted = (total: number): number => (total * scenario.weight) / runs.length;
  const keys = runs.map((run) => new Set(run.entries.map(({ problem }) => formatProblem(problem))));
  const { entries, skipped } = totals.build();
  for (const entry of entries) {
    const key = formatProblem(entry.problem);
    sink.add({
      ...entry,
      count: weighted(entry.count),
      ...(scenario.name !== undefined && { case: scenario.name }),
      ...(!keys.every((found) => found.has(key)) && { sampled: true }),
    });
  }
  for (const { count = 1, flops, ...skip } of skipped) {
    sink.skip({
      ...skip,
      count: weighted(count),
      ...(flops !== undefined && { flops: weighted(flops) }),
    });
  }
}

/** Adds the runs at one choice for each symbol. A range's samples share the scenario's weight. */
export function addCombination(
  picked: readonly [string, Choice][],
  run: (dims: Dims) => Workload,
  destination: Destination,
): void {
  const lowest = (): Workload => run(candidates(picked, () => 0)[0] as Dims);
  if (!picked.some(([, choice]) => isRange(choice))) {
    addRuns([lowest()], destination);
    return;
  }
  const draw = (random: () => number): Workload[] => {
    for (const dims of candidates(picked, random)) {
      const found = ifValid(() => run(dims));
      if (found.length > 0) return found;
    }
    return [];
  };
  const drawn = spread().flatMap(draw);
  // When no draw runs, the lowest says why.
  const runs = drawn.length > 0 ? drawn : [lowest()];
  addRuns(runs, destination);
  const calls = runs.flatMap(({ entries }) => entries).reduce((sum, { count }) => sum + count, 0);
  destination.sink.addRange({
    count: (destination.scenario.weight * calls) / runs.length,
    source: destination.source,
    sample: (random): Problem[] =>
      draw(random).flatMap(({ entries }) => entries.map(({ problem }) => problem)),
  });
}
