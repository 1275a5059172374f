import type { Ceilings, DeviceInfo } from "@kernelpick/gpu-backend";
import type { Random } from "@kernelpick/kernels";
import type { Catalog } from "../catalog.js";
import type { TimingMode } from "../measure/timing-mode.js";
import type { Entrant, Runner } from "../runner/runner.js";
import type { Logbook } from "./logbook.js";
import type { Pace } from "./pace.js";

/** What the phases of one tuning run share. Times are those of `performance.now()`. */
export interface Run {
  /** All on the same kind of device. */
  readonly runners: readonly [Runner, ...Runner[]];
  readonly device: DeviceInfo;
  readonly ceilings: Ceilings;
  readonly catalog: Catalog;
  readonly logbook: Logbook;
  readonly pace: Pace;
  readonly mode: TimingMode;
  readonly random: Random;
  readonly budgetMilliseconds: number;
  /** When the budget ends. */
  readonly deadline: number;
  /** Aborts when the user interrupts, or when the budget ends. */
  readonly signal: AbortSignal;
  admits(entrant: Entrant): boolean;
}
