import type { Problem, SchemaRegistry } from "@kernelpick/problem-key";

/** One distinct problem of a workload. */
export interface WorkloadEntry {
  /** The problem, in its canonical form. */
  readonly problem: Problem;
  /** How often it is called. A sample has a share of its range's count, which may be a fraction. */
  readonly count: number;
  /** The first few places that call it, such as `calls.log:12`. */
  readonly sources: readonly string[];
  /** The scenario of a model that it belongs to. A problem has an entry in each of its cases. */
  readonly case?: string;
  /** How it differs from what was really called, as a convolution's GEMM equivalent does. */
  readonly note?: string;
  /** Whether it stands for a range, rather than having been asked for itself. */
  readonly sampled?: boolean;
}

/** Problems with sizes that vary. The workload's entries already hold a spread of them. */
export interface ProblemRange {
  /** The calls that the whole range stands for. */
  readonly count: number;
  /** Where it was given. */
  readonly source: string;
  /** The problems at one log-uniform draw of the sizes; `random` gives numbers from 0 to 1. */
  sample(random: () => number): Problem[];
}

/** Work that is no problem of ours, or that could not be read. */
export interface Skipped {
  /** The first place where it occurs. */
  readonly source: string;
  /** Why it is left out. */
  readonly reason: string;
  /** The arithmetic of all its calls, where that is known. */
  readonly flops?: number;
  /** How many calls it stands for, where that is more than one. */
  readonly count?: number;
}

/** Problems, each with a call count and where it came from. */
export interface Workload {
  /** The distinct problems, in the order they first occur. */
  readonly entries: readonly WorkloadEntry[];
  /** The ranges that the sampled entries come from. */
  readonly ranges: readonly ProblemRange[];
  /** What the entries do not cover. */
  readonly skipped: readonly Skipped[];
  /** The registry that it was read with, if any. It gives the problems' keys and flops. */
  readonly schemas?: SchemaRegistry;
}

/** Takes what a reader finds, in the order it is found, repeats included. */
export interface WorkloadSink {
  add(entry: WorkloadEntry): void;
  addRange(range: ProblemRange): void;
  skip(skipped: Skipped): void;
}
