import type { Failure } from "@kernelpick/kernel-cache-nearest";
import type { Configuration } from "@kernelpick/kernels";

/** What came of one configuration. `not-run` means that a constraint ruled it out. */
export type RecordedOutcome =
  | {
      readonly status: "measured";
      readonly micros: number;
      readonly samplesMicros: readonly number[];
    }
  | { readonly status: Failure | "not-run"; readonly reason: string };

/** One line of a table, or one entry of a results file. */
export interface RecordedRow {
  /** The same parameters in every row. */
  readonly configuration: Configuration;
  /** Its time, or why it has none. */
  readonly outcome: RecordedOutcome;
  /** When it was measured, as the file spells it. */
  readonly timestamp?: string;
}

/** Another tuner's timings of one kernel, on one problem and one device. */
export interface Recording {
  /** What messages call it. */
  readonly source: string;
  /** The device's name, if the file gives it. */
  readonly device?: string;
  /** The kernel's name, if the file gives it. */
  readonly kernel?: string;
  /** The problem's extents, if the file gives them. */
  readonly problemSize?: readonly (number | string)[];
  /** In the file's order. There is at least one. */
  readonly rows: readonly RecordedRow[];
}

/** A recording before it is given its name. */
export type Contents = Omit<Recording, "source">;

export function measured(
  time: number,
  samples: readonly number[] | undefined,
  microsPerUnit: number,
): RecordedOutcome {
  const samplesMicros = (samples?.length ? samples : [time]).map(
    (sample) => sample * microsPerUnit,
  );
  return { status: "measured", micros: time * microsPerUnit, samplesMicros };
}
