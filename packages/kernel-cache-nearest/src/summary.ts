/** What became of one problem. Times are null where they were not measured. */
export interface ProblemSummary {
  /** The problem's canonical text. */
  readonly key: string;
  /** Its number of calls. */
  readonly count: number;
  /**
   * `tuned`: timed afresh after a search, in this run or an earlier one.
   * `partial`: the run ended before that, so the times are the search's.
   * `predicted`: the selector's answer, unmeasured. `failed`: no kernel passed.
   */
  readonly status: "tuned" | "partial" | "predicted" | "failed";
  /** The name of the kernel to use. */
  readonly kernel: string | null;
  /** The time of one call. */
  readonly micros: number | null;
  /** The untuned choice's time. */
  readonly defaultMicros: number | null;
  /** The time of the vendor library's first choice. */
  readonly peerMicros: number | null;
  /** The least time that the device's arithmetic and memory allow, if that is known. */
  readonly floorMicros: number | null;
  /** The arithmetic of one call. */
  readonly flops: number;
  /** The least traffic of one call. */
  readonly bytes: number;
  /** If it is too slow to be tuned within this budget, about the least budget that would do. */
  readonly neededSeconds?: number;
}

/** What the trials of one run come to. A tuner gives one, and a report shows it. */
export interface RunSummary<Cause extends string = string> {
  /** Where it ran. */
  readonly device: {
    readonly backend: string;
    readonly name: string;
    readonly driver?: string;
    readonly compiler?: string;
    readonly software?: boolean;
  };
  /** The best that the device can do; null if that is not known. */
  readonly ceilings: {
    readonly flopsPerMicro: number;
    readonly bytesPerMicro: number;
    readonly launchMicros: number;
  } | null;
  /** How the memory cache was treated. */
  readonly cache: "cold" | "warm";
  /** Whether a foreign kernel ran between the timed calls. */
  readonly between?: boolean;
  /** Whether it was interrupted, or the budget left some problem unmeasured or barely searched. */
  readonly partial: boolean;
  /** Whether some race disagreed widely with its search, as when other programs are busy. */
  readonly noisy?: boolean;
  /** How many trials passed, came from earlier runs, and failed. */
  readonly trials: { readonly measured: number; readonly reused: number; readonly failed: number };
  /** The failures by cause, each with the first of its kind. */
  readonly failures: readonly {
    readonly cause: Cause;
    readonly count: number;
    readonly kernel: string;
    readonly problem: string;
    readonly reason: string;
  }[];
  /** The problems that the device can run. */
  readonly problems: readonly ProblemSummary[];
  /** The problems that no kernel supports, or that do not fit the device. */
  readonly unsupported: readonly { readonly key: string; readonly reason: string }[];
  /** The selector's efficiency on shapes that it was not trained on; null if there were too few. */
  readonly heldOutEfficiency: number | null;
  /** How many fresh shapes that was measured on; 0 if it comes from cross-validation. */
  readonly heldOutShapes: number;
  /** How the selector's answers did on fresh shapes, as geometric means; null if too few were timed. */
  readonly heldOutRace?: {
    readonly shapes: number;
    /** The untuned choice's time over theirs. */
    readonly gain: number;
    /** The same for the tree's own answers, which an export gives, with no estimates to check them. */
    readonly exportGain: number;
    /** The time of the vendor library's first choice over theirs. */
    readonly peerGain: number | null;
    /** The leaves that lost, and that now answer with what they lost to. The gains are from before. */
    readonly withdrawn: number;
  } | null;
  /** The efficiency that the best few kernels reach, for each number of them. */
  readonly portfolio: readonly { readonly kernels: number; readonly efficiency: number }[];
}
