import type { Predicate } from "@kernelpick/predicates";
import type { Field, FieldValue } from "@kernelpick/problem-key";
import type { Library } from "./library.js";

/** A kernel as a selector knows it: enough to make it again, and where it applies. */
export interface SelectorKernel {
  /** What the kernel is called. */
  readonly name: string;
  /** The family that generates it. */
  readonly family?: string;
  /** Which of the family's variants. */
  readonly variant?: string;
  /** The variant's parameters. */
  readonly parameters?: Readonly<Record<string, FieldValue>>;
  /** A condition on the problem's fields and `device`. */
  readonly predicate: Predicate;
  /**
   * Marks a vendor's kernel. It is one algorithm, offered only for the problems that it was timed
   * on, or if its `parameters` are empty the library itself, which then makes its own choice.
   */
  readonly vendor?: boolean;
  /** Fields that pass straight into parameters of the same names, with the values that each may have. */
  readonly follows?: Readonly<Record<string, readonly FieldValue[]>>;
  /** The same configuration's kernels for layouts that the workload did not have. */
  readonly twins?: readonly Omit<SelectorKernel, "twins">[];
}

/** A device as plain data. Predicates may read any further field as `device.<field>`. */
export interface SelectorDevice {
  /** The model's name. */
  readonly name: string;
  /** Such as `cuda`. Devices of different back ends never share a tree. */
  readonly backend?: string;
  /** Such as `nvidia`. */
  readonly vendor?: string;
  /** Such as `sm_90`. */
  readonly architecture?: string;
  /** Multiprocessors, from which learning derives how full a wave of tiles is. */
  readonly computeUnits?: number;
}

/** A column of the timing matrix that a selector was learnt from. */
export interface Column {
  /** The heading. */
  readonly name: string;
  /** What the selector's expressions call it. */
  readonly field: string;
  /** What it holds. */
  readonly type: "number" | "string";
}

/** Maps problems to kernels. It is plain data, and is the content of a selector file. */
export interface Selector {
  /** Says what kind of file this is. */
  readonly format: "kernelpick-selector";
  /** The version of the format. */
  readonly version: 1;
  /** The devices that were measured. The first stands in when a caller names none. */
  readonly devices: readonly SelectorDevice[];
  /** Present when the selector was learnt from a matrix. */
  readonly columns?: readonly Column[];
  /**
   * The operations that have a schema, besides `gemm`, `fft` and `topk`: a built-in one, or the
   * fields of a user's. Any other operation takes its fields as they are given.
   */
  readonly schemas?: Readonly<Record<string, "built-in" | Readonly<Record<string, Field>>>>;
  /** How long the tuning took. */
  readonly tuningSeconds?: number;
  /** Whether the tuning was stopped before it had finished. */
  readonly partial?: boolean;
  /** The state of the device's memory cache while kernels were timed. */
  readonly cache?: "cold" | "warm";
  /** True if they were timed with a foreign kernel between calls. */
  readonly between?: boolean;
  /**
   * By operation, how many times the untuned choice's estimate a tree's answer may have. Callers
   * that have the kernels' family, as the runtime does, take the untuned choice beyond that.
   */
  readonly leeways?: Readonly<Record<string, number>>;
  /** The kernels, which libraries name by position. */
  readonly kernels: readonly SelectorKernel[];
  /** Where the search starts. */
  readonly library: Library;
}

/** A selector file as TypeScript types it after `import … with { type: "json" }`. */
export interface SelectorJson {
  /** Must be `kernelpick-selector`. */
  readonly format: string;
  /** The version of the format. */
  readonly version: number;
  /** The kernels. */
  readonly kernels: readonly object[];
  /** Where the search starts. */
  readonly library: object;
}

/** A selector, or what it was to be learnt from, is malformed. */
export class SelectorError extends Error {
  /** The error's kind. */
  override readonly name = "SelectorError";
  /** The fault lies with the input. */
  readonly badInput = true;
}
