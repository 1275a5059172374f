import type { FieldValue } from "@kernelpick/problem-key";
import type { Correction } from "./library.js";
import type { SelectorDevice, SelectorKernel } from "./selector.js";

/**
 * How a kernel was reached: a table's identical or nearest key, a tree, a fallback, or
 * only rows and maps (`rule`). With `planner` and `none` there is no kernel.
 */
export type Via = "exact" | "nearest" | "tree" | "fallback" | "rule" | "planner" | "none";

/** One thing that happened on the way to a kernel. */
export interface Step {
  /** How many libraries deep it happened. */
  readonly depth: number;
  /** What happened, in words. */
  readonly text: string;
}

/** What a caller may add to a question. */
export interface SelectOptions {
  /** The device that will run the kernel; by default the first that the selector was tuned on. */
  readonly device?: SelectorDevice;
  /** How many kernels to rank; 1 by default, and `Infinity` for all. */
  readonly top?: number;
  /** Whether to record the steps taken. */
  readonly explain?: boolean;
  /** Passes over the kernels that the caller cannot run. */
  readonly accept?: (kernel: SelectorKernel) => boolean;
}

/** The table row that a kernel came from. */
export interface MatchedRow {
  /** The row's key. */
  readonly key: readonly FieldValue[];
  /** How far that is from the problem's key. */
  readonly distance: number;
}

/** A selector's answer. */
export interface Selection {
  /** The best kernel that can run the problem. */
  readonly kernel: SelectorKernel | null;
  /** How that kernel was reached. */
  readonly via: Via;
  /** Distinct kernels that can run the problem, best first. */
  readonly ranking: readonly SelectorKernel[];
  /** Present when the best kernel came from a table. */
  readonly matched?: MatchedRow;
  /** @internal Those for this problem, if the best kernel came from a tree that has any. */
  readonly corrections?: readonly Correction[];
  /** Present when an explanation was asked for. */
  readonly steps?: readonly Step[];
}
