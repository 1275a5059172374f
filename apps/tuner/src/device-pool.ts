import type { Runner } from "@kernelpick/autotune";
import type { Trial } from "@kernelpick/kernel-cache-nearest";

/** The runners of one kind of device. Times from different pools are never compared. */
export interface DevicePool {
  readonly runners: readonly [Runner, ...Runner[]];
  /** Aborts, with the reason, if they can no longer be reached. */
  readonly lost?: AbortSignal;
  /** Why they cannot be reached just now, even if there is still hope that they come back. */
  outage?(): Error | undefined;
  /** Hears of each trial once it is safe in the store. */
  onTrial?(trial: Trial): void;
}

/** All that a run tunes on. */
export interface DevicePools {
  readonly pools: readonly DevicePool[];
  close(): Promise<void>;
}
