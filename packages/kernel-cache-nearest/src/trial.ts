/** What a time depends on besides the problem and the kernel. Unlike devices are never compared. */
export interface DeviceIdentity {
  readonly backend: string;
  readonly name: string;
  readonly vendor: string;
  readonly architecture: string;
  readonly driver: string;
  readonly compiler: string;
  /** The rest of its description, as JSON. Kept with it, but no part of its identity. */
  readonly details?: Readonly<Record<string, unknown>>;
}

/** Which kernel, by its parameters and never by a position in a list. */
export interface KernelIdentity {
  /** Unique, and made from the other three fields. */
  readonly name: string;
  readonly family: string;
  readonly variant: string;
  readonly parameters: Readonly<Record<string, number | string | boolean>>;
}

/** Why a trial has no time. `out-of-memory` and `device-lost` may pass, so they are retried. */
export type Failure =
  | "compile-failed"
  | "launch-failed"
  | "wrong-result"
  | "crashed"
  | "timed-out"
  | "out-of-memory"
  | "device-lost";

/** A verified kernel's timings, or the reason there are none. */
export type Outcome =
  | {
      readonly status: "measured";
      /** The time of one call, in each sample. */
      readonly samplesMicros: readonly number[];
      /** Relative L2 error against the reference; null for an imported trial. */
      readonly relativeError: number | null;
    }
  | { readonly status: Failure; readonly reason: string };

/** One kernel tried on one problem on one device. */
export interface Trial {
  /** Unique across stores, so that merging them is idempotent. */
  readonly id: string;
  /** When it ended, in ISO 8601. */
  readonly at: string;
  readonly device: DeviceIdentity;
  /** The problem's canonical text. */
  readonly problem: string;
  readonly kernel: KernelIdentity;
  /** A hash of the kernel's source and launches. When that changes, the trial is only a hint. */
  readonly sourceHash: string;
  /** For a user's kernel, a hash of what it had to pass. When that changes, so may the verdict. */
  readonly checksHash?: string;
  /** Whether operands were rotated past the memory cache or left in it. */
  readonly cache: "cold" | "warm";
  /** True if a small foreign kernel ran before each call, whose time was then subtracted. */
  readonly between?: boolean;
  /** `final` marks the fresh, interleaved measurement that follows a search. */
  readonly stage: "search" | "final";
  readonly outcome: Outcome;
  /** The name and median time of a kernel that was timed in turns with it, which shows any drift. */
  readonly reference?: { readonly kernel: string; readonly micros: number };
}
