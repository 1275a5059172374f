import type { TunedProblem, Tuning } from "@kernelpick/autotune";
import { formatProblem } from "@kernelpick/problem-key";
import type { Skipped, Workload } from "@kernelpick/workloads";

/** Time over all calls of the problems that have the times in question. */
export interface Totals {
  /** How many problems have both an untuned and a tuned time. */
  readonly measured: number;
  readonly defaultMicros: number;
  readonly micros: number;
  /** Untuned time over tuned time, losses included. */
  readonly gain: number | null;
  /** The peer's time over ours, on the problems that it ran. */
  readonly peerGain: number | null;
}

/** What `tune --json` prints, and what the report is made from. */
export interface Results extends Omit<Tuning, "selector"> {
  readonly tuningSeconds: number;
  readonly totals: Totals;
  /** Each scenario of a model by itself. */
  readonly cases: readonly (Totals & { readonly name: string })[];
  readonly skipped: readonly Skipped[];
}

export function resultsOf(
  tuning: Omit<Tuning, "selector">,
  workload: Workload,
  tuningSeconds: number,
): Results {
  const tuned = new Map(tuning.problems.map((problem) => [problem.key, problem]));
  const names = new Set(workload.entries.flatMap((entry) => entry.case ?? []));
  const problemsOf = (name: string): TunedProblem[] =>
    workload.entries.flatMap((entry) => {
      const problem = entry.case === name && tuned.get(formatProblem(entry.problem));
      return problem ? [{ ...problem, count: entry.count }] : [];
    });
  return {
    ...tuning,
    tuningSeconds,
    totals: totalsOf(tuning.problems),
    cases: [...names].map((name) => ({ name, ...totalsOf(problemsOf(name)) })),
    skipped: workload.skipped,
  };
}

function totalsOf(problems: readonly TunedProblem[]): Totals {
  type Time = "micros" | "defaultMicros" | "peerMicros";
  const having = (time: Time): TunedProblem[] =>
    problems.filter((problem) => problem.micros !== null && problem[time] !== null);
  const total = (some: readonly TunedProblem[], time: Time): number =>
    some.reduce((sum, problem) => sum + problem.count * (problem[time] ?? 0), 0);
  const gainOver = (time: Time): number | null =>
    total(having(time), time) / total(having(time), "micros") || null;
  const measured = having("defaultMicros");
  return {
    measured: measured.length,
    defaultMicros: total(measured, "defaultMicros"),
    micros: total(measured, "micros"),
    gain: gainOver("defaultMicros"),
    peerGain: gainOver("peerMicros"),
  };
}
