import type { Ceilings, DeviceInfo } from "@kernelpick/gpu-backend";
import type { Failure, Trial, TrialStore } from "@kernelpick/kernel-cache-nearest";
import type { Family } from "@kernelpick/kernels";
import type { Problem } from "@kernelpick/problem-key";
import type { Selector } from "@kernelpick/selector";
import type { TuningRange } from "../learn/shape-sampler.js";
import type { Runner } from "../runner/runner.js";
import type { StrategyName } from "../search/index.js";

/** What a run is doing. */
export type Phase = "searching" | "comparing" | "confirming" | "sampling" | "validating";

/** What to tune, where, and for how long. */
export interface TuneOptions {
  /** Distinct problems, each with its number of calls (1 by default). */
  readonly problems: readonly { readonly problem: Problem; readonly count?: number }[];
  /** Where shapes are sampled for the selector; around the problems by default. */
  readonly ranges?: readonly TuningRange[];
  /** One or more workers, all on the same kind of device. */
  readonly runners: readonly [Runner, ...Runner[]];
  /** Earlier trials are reused from it, and each new one is committed as it ends. */
  readonly store: TrialStore;
  /** Bounds the whole run. */
  readonly budgetSeconds: number;
  /** The families that the runners know; the built-in ones by default. */
  readonly families?: readonly Family[];
  /** Whether operands are rotated past the memory cache (the default) or left in it. */
  readonly cache?: "cold" | "warm";
  /**
   * On a GPU, puts a small foreign kernel before each timed call and subtracts its time. That is how
   * a kernel runs inside another framework.
   */
  readonly between?: boolean;
  /** Admits only kernels that give the same bits on every run. */
  readonly deterministic?: boolean;
  /** Lets the vendor library's algorithms compete, and not only be compared with. */
  readonly vendor?: boolean;
  /** How each variant's configurations are searched. */
  readonly strategy?: StrategyName;
  /** The most kernels that the selector's tree may use. */
  readonly maxKernels?: number;
  /** Seeds the search and the sampled shapes. */
  readonly seed?: number;
  /** Aborting ends the run early, with the best so far. */
  readonly signal?: AbortSignal;
  /** Called when a phase begins. */
  readonly onPhase?: (phase: Phase) => void;
  /** Called for each trial once it is in the store. */
  readonly onTrial?: (trial: Trial) => void;
}

/** What became of one problem. Times are null where they were not measured. */
export interface TunedProblem {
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
  /** The least time that the device's arithmetic and memory allow. */
  readonly floorMicros: number;
  /** The arithmetic of one call. */
  readonly flops: number;
  /** The least traffic of one call. */
  readonly bytes: number;
  /** How many kernels have been tried on it, in this run and earlier ones. */
  readonly tried: number;
  /** If it is too slow to be tuned within this budget, about the least budget that would do. */
  readonly neededSeconds?: number;
}

/** The outcome of a run. */
export interface Tuning {
  /** Where it ran. */
  readonly device: DeviceInfo;
  /** What the floors come from. */
  readonly ceilings: Ceilings;
  /** How the memory cache was treated. */
  readonly cache: "cold" | "warm";
  /** Whether a foreign kernel ran between the timed calls. */
  readonly between: boolean;
  /** Whether it was interrupted, or the budget left some problem unmeasured or barely searched. */
  readonly partial: boolean;
  /** Whether some race disagreed widely with its search, as when other programs are busy. */
  readonly noisy: boolean;
  /** This run's trials that passed and failed, and the stored trials of these problems. */
  readonly trials: { readonly measured: number; readonly reused: number; readonly failed: number };
  /** This run's failures by cause, each with the first of its kind. */
  readonly failures: readonly {
    readonly cause: Failure;
    readonly count: number;
    readonly kernel: string;
    readonly problem: string;
    readonly reason: string;
  }[];
  /** In the order given. */
  readonly problems: readonly TunedProblem[];
  /** The problems that no kernel supports, or that do not fit the device. */
  readonly unsupported: readonly { readonly key: string; readonly reason: string }[];
  /** The selector's efficiency on shapes that it was not trained on; null if there were too few. */
  readonly heldOutEfficiency: number | null;
  /** How many fresh shapes that was measured on; 0 if it comes from cross-validation. */
  readonly heldOutShapes: number;
  /** How the selector's answers did on fresh shapes, as geometric means; null if too few were timed. */
  readonly heldOutRace: {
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
  /** Null if no kernel passed on any problem. */
  readonly selector: Selector | null;
}
