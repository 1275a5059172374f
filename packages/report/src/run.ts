import type { ProblemSummary, RunSummary } from "@kernelpick/kernel-cache-nearest";

/** What became of one problem. Times are null where they were not measured. */
export interface ProblemResult extends ProblemSummary {}

/** The outcome of a run. What `tune` of `@kernelpick/autotune` resolves to is one. */
export interface Run extends RunSummary {
  /** The problems that the device can run. */
  readonly problems: readonly ProblemResult[];
}

/** A problem with both an untuned and a tuned time. */
export type Compared = ProblemResult & { readonly micros: number; readonly defaultMicros: number };

export function isCompared(problem: ProblemResult): problem is Compared {
  return Boolean(problem.micros && problem.defaultMicros);
}

/** Those that take most of the workload's time first, and unmeasured ones last. */
export function weightiestFirst<Row extends ProblemResult>(problems: readonly Row[]): Row[] {
  const time = ({ count, micros, defaultMicros }: Row): number =>
    micros === null ? -1 : count * (defaultMicros ?? micros);
  return problems.toSorted((first, second) => time(second) - time(first));
}
