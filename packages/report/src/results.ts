import { type Problem, SchemaRegistry } from "@kernelpick/problem-key";
import { ratioOf } from "./figures.js";
import type { ProblemResult, Run } from "./run.js";

/** Time over all calls of the problems that have the times in question. */
export interface Totals {
  /** How many problems have both an untuned and a tuned time. */
  readonly measured: number;
  /** Their untuned time. */
  readonly defaultMicros: number;
  /** Their tuned time. */
  readonly micros: number;
  /** Untuned time over tuned time, losses included. */
  readonly gain: number | null;
  /** The peer's time over ours, on the problems that it ran. */
  readonly peerGain: number | null;
}

/** Work that is no problem of ours, or that could not be read. */
export interface SkippedWork {
  /** The first place where it occurs. */
  readonly source: string;
  /** Why it is left out. */
  readonly reason: string;
  /** The arithmetic of all its calls, where that is known. */
  readonly flops?: number;
  /** How many calls it stands for. */
  readonly count?: number;
}

/** What a report needs of a workload. One from `@kernelpick/workloads` has it. */
export interface WorkloadOutline {
  /** A problem has an entry in each scenario that calls it. */
  readonly entries: readonly {
    readonly problem: Problem;
    readonly count: number;
    readonly case?: string;
  }[];
  /** What the entries do not cover. */
  readonly skipped: readonly SkippedWork[];
  /** The registry that gives the problems' keys. */
  readonly schemas?: SchemaRegistry;
}

/** A run with its totals: what `kernelpick tune --json` prints. */
export interface Results extends Run {
  /** How long the run took, if that is known. */
  readonly tuningSeconds: number | null;
  /** The share of the workload's flops that `totals` covers; null if no flops are known. */
  readonly measuredShare: number | null;
  /** Of the whole workload. */
  readonly totals: Totals;
  /** Of each scenario of a model by itself. */
  readonly cases: readonly (Totals & { readonly name: string })[];
  /** What the workload holds besides its problems. */
  readonly skipped: readonly SkippedWork[];
}

/**
 * Adds up a run's times, weighted by calls.
 *
 * @param run - What `tune` or `recallTuning` gives.
 * @param workload - The workload that was tuned, for its cases and its skipped work.
 * @param tuningSeconds - How long the run took, if that is known.
 * @example
 * ```js
 * import { recallTuning } from "@kernelpick/autotune";
 * import { openSqliteStore } from "@kernelpick/kernel-cache-nearest/sqlite";
 * import { resultsOf } from "@kernelpick/report";
 *
 * const store = await openSqliteStore("kernelpick-out/store.db");
 * const [first, ...rest] = await store.find();
 * await store.close();
 * const { totals } = resultsOf(recallTuning([first, ...rest]));
 * console.log(totals.defaultMicros, totals.micros, totals.gain);
 * ```
 */
export function resultsOf<Given extends Run>(
  run: Given,
  { entries, skipped, schemas = new SchemaRegistry() }: WorkloadOutline = {
    entries: [],
    skipped: [],
  },
  tuningSeconds: number | null = null,
): Given & Results {
  const tuned = new Map(run.problems.map((problem) => [problem.key, problem]));
  const names = new Set(entries.flatMap((entry) => entry.case ?? []));
  const problemsOf = (name: string): ProblemResult[] =>
    entries.flatMap((entry) => {
      const problem = entry.case === name && tuned.get(schemas.format(entry.problem));
      return problem ? [{ ...problem, count: entry.count }] : [];
    });
  const unsupported = entries
    .filter(({ problem }) => !tuned.has(schemas.format(problem)))
    .map(({ problem, count }) => ({ flops: count * (schemas.of(problem).flops(problem) ?? 0) }));
  return {
    ...run,
    tuningSeconds,
    measuredShare: measuredShareOf(run.problems, [...unsupported, ...skipped]),
    totals: totalsOf(run.problems),
    cases: [...names].map((name) => ({ name, ...totalsOf(problemsOf(name)) })),
    skipped,
  };
}

function measuredShareOf(
  problems: readonly ProblemResult[],
  others: readonly { readonly flops?: number }[],
): number | null {
  const flopsOf = (some: readonly ProblemResult[]): number =>
    some.reduce((sum, { count, flops }) => sum + count * flops, 0);
  const whole = others.reduce((sum, { flops = 0 }) => sum + flops, flopsOf(problems));
  const measured = problems.filter(
    ({ micros, defaultMicros }) => micros !== null && defaultMicros !== null,
  );
  return whole > 0 ? flopsOf(measured) / whole : null;
}

function totalsOf(problems: readonly ProblemResult[]): Totals {
  type Time = "micros" | "defaultMicros" | "peerMicros";
  const having = (time: Time): ProblemResult[] =>
    problems.filter((problem) => problem.micros !== null && problem[time] !== null);
  const total = (some: readonly ProblemResult[], time: Time): number =>
    some.reduce((sum, problem) => sum + problem.count * (problem[time] ?? 0), 0);
  const gainOver = (time: Time): number | null =>
    ratioOf(total(having(time), time), total(having(time), "micros"));
  const measured = having("defaultMicros");
  return {
    measured: measured.length,
    defaultMicros: total(measured, "defaultMicros"),
    micros: total(measured, "micros"),
    gain: gainOver("defaultMicros"),
    peerGain: gainOver("peerMicros"),
  };
}
