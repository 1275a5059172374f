import type { Axis, Pattern, Tolerance } from "@kernelpick/gpu-backend/instruments";

export type { Axis, Pattern, StorageType, Tolerance } from "@kernelpick/gpu-backend/instruments";

/** Inputs for a problem, and the outputs that a correct kernel makes of them. */
export interface Check {
  /** Names the inputs in a failure's reason, such as `random` or `small integers`. */
  readonly name: string;
  /** For every buffer that is read. */
  readonly inputs: Readonly<Record<string, Pattern>>;
  /** For every buffer that is written. */
  readonly outputs: Readonly<Record<string, Expectation>>;
}

/** What a kernel must leave in a buffer. It may write nowhere else. */
export interface Expectation extends Pattern {
  /** Without one, values must be equal. */
  readonly tolerance?: Tolerance;
  /**
   * Where the pattern is only a sample, as when inputs cannot repeat and a whole reference would
   * cost too much: the axes of the whole output. Its other elements must be written, and finite.
   * An integer with all bits set counts as unwritten.
   */
  readonly written?: readonly Omit<Axis, "offsets">[];
}
