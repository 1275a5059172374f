import type { Ceilings, DeviceInfo } from "@kernelpick/gpu-backend";
import type {
  Failure,
  ProblemSummary,
  RunSummary,
  Trial,
  TrialStore,
} from "@kernelpick/kernel-cache-nearest";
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
export interface TunedProblem extends ProblemSummary {
  /** The least time that the device's arithmetic and memory allow. */
  readonly floorMicros: number;
  /** How many kernels have been tried on it, in this run and earlier ones. */
  readonly tried: number;
}

/** The outcome of a run. */
export interface Tuning extends Required<RunSummary<Failure>> {
  /** Where it ran. */
  readonly device: DeviceInfo;
  /** What the floors come from. */
  readonly ceilings: Ceilings;
  /** In the order given. */
  readonly problems: readonly TunedProblem[];
  /** Null if no kernel passed on any problem. */
  readonly selector: Selector | null;
}
