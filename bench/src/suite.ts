import type { Backend } from "@kernelpick/gpu-backend";

/** What the command line changes. Without any, a suite runs by its stated method. */
export interface Settings {
  /** Replaces the time for tuning. With 0, the untuned choices are timed. */
  readonly budgetSeconds?: number;
  /** Keeps only the cases whose key matches this regular expression. */
  readonly only?: string;
  /** Puts a foreign kernel between calls, or leaves it out. */
  readonly between?: boolean;
  /** Runs a suite on another back end, to rehearse it where its own is absent. */
  readonly backend?: Backend;
  /** The smallest form, which shows that a suite runs and measures nothing well. */
  readonly smoke?: boolean;
}

/** What a suite uses besides the harness, and so what must be packed with it. */
export interface Needs {
  /** Files and folders inside the data folder. */
  readonly data?: readonly string[];
  /** Packages besides the command's own, from `bench/package.json` or the root's. */
  readonly packages?: readonly string[];
}

/** One line of the closing table. */
export interface Figure {
  readonly name: string;
  /** Null if something that it covers was not measured. */
  readonly value: number | null;
  readonly atLeast?: number;
  readonly atMost?: number;
  /** For a geometric mean of speedups, what must be said beside it. */
  readonly speedups?: Speedups;
}

/** The peer's times over ours, on some cases. */
export interface Speedups {
  readonly cases: number;
  readonly geomean: number;
  /** The ratio of the total times, in which long cases count for more. */
  readonly total: number;
  readonly least: number;
}

/** A benchmark. Each runs in a process of its own, and its result is saved as `<name>.json`. */
export interface Suite<Result = unknown> {
  readonly name: string;
  readonly needs?: Needs;
  measure(settings: Settings): Promise<Result>;
  /** The headlines of a result, fresh or stored. */
  figures(result: Result): readonly Figure[];
  /** What was wrong or did not run. Any failure makes the command fail; a missed target does not. */
  failures?(result: Result): readonly string[];
}

/** Lets `figures` take the type of its result from `measure`. */
export function defineSuite<Result extends object>(suite: Suite<Result>): Suite<Result> {
  return suite;
}

export function joinNeeds(needs: readonly (Needs | undefined)[]): Required<Needs> {
  const all = (kind: keyof Needs): string[] => [
    ...new Set(needs.flatMap((of) => of?.[kind] ?? [])),
  ];
  return { data: all("data"), packages: all("packages") };
}

export function isWanted(key: string, { only }: Settings): boolean {
  return only === undefined || new RegExp(only).test(key);
}
