import type { Configuration } from "@kernelpick/kernels";

/** Decides what to try next. It knows nothing of devices, and the same seed repeats its choices. */
export interface Strategy {
  /**
   * The next configurations to try: fewer than `count` only once the space is spent, and none that
   * was asked for or told before. It may be called again before their times are known.
   */
  ask(count: number): Configuration[];
  /**
   * Reports a time, in any one unit, or null for a failure. The configuration need not have been
   * asked for; one outside the space is passed over.
   */
  tell(configuration: Configuration, time: number | null): void;
}

/** What a strategy starts from. */
export interface StrategyOptions {
  /** Seeds every random choice. */
  readonly seed: number;
  /** Configurations that did well on similar problems, nearest first. They may lie outside the space. */
  readonly starts?: readonly Configuration[];
  /** A guess at the time, of which only the order counts. The default strategy alone uses it. */
  readonly prior?: (configuration: Configuration) => number | undefined;
}
