import type { Ceilings, DeviceInfo } from "@kernelpick/gpu-backend";
import type { KernelIdentity, Outcome } from "@kernelpick/kernel-cache-nearest";
import type { Kernel } from "@kernelpick/kernels";
import type { Problem } from "@kernelpick/problem-key";

/** One algorithm of a vendor's library. Its name says so. */
export interface VendorKernel extends KernelIdentity {
  /** The peer that runs it, such as `cublas`. */
  readonly peer: string;
  /** The library with its version, such as `cuBLASLt 13.1.0`. */
  readonly library: string;
  /** It is timed for comparison and cannot win, so its own rounding is tolerated. */
  readonly forComparison?: boolean;
}

/** Something to verify and time. */
export type Entrant = Kernel | VendorKernel;

/** Kernels to verify on one problem, and then to time in turns. It is plain JSON. */
export interface Job {
  /** Unique. The ids of its trials are made from it. */
  readonly id: string;
  /** What they must solve. */
  readonly problem: Problem;
  /** The key that its trials are stored under, as its schema writes it. By default `formatProblem`'s. */
  readonly key?: string;
  /** A search's candidates and then their reference, if they have one, or the kernels of a race. */
  readonly entrants: readonly Entrant[];
  /**
   * Names the entrant that the others' times are related to, so that drift cancels. In a search it
   * has passed already, and is only timed. `micros` is the time at which `cutoffMicros` holds.
   */
  readonly reference?: { readonly kernel: string; readonly micros?: number };
  /** For a user's kernel, the hash of its checks, to be stored with its trials. */
  readonly checksHash?: string;
  /** Whether operands are rotated past the memory cache or left in it. */
  readonly cache: "cold" | "warm";
  /** Whether a small foreign kernel runs before each timed call on a GPU. Its time is subtracted. */
  readonly between?: boolean;
  /** A `final` job takes more and longer samples. */
  readonly stage: "search" | "final";
  /** Sampling ends early for kernels seen to be slower than this. */
  readonly cutoffMicros?: number;
  /** After this long the kernels are taken to hang. Compiling and setting up do not count. */
  readonly limitSeconds: number;
}

/** Whether an entrant runs only as a search's reference, so that it has no trial of its own. */
export function isYardstick({ name }: Entrant, { stage, reference }: Job): boolean {
  return stage === "search" && name === reference?.kernel;
}

/** Runs jobs on one device, and survives whatever the kernels do. */
export interface Runner {
  /** The device. */
  readonly device: DeviceInfo;
  /** How many compilations are worth starting at once. */
  readonly parallelCompiles: number;
  /** Measures the best that the device can do. */
  ceilings(): Promise<Ceilings>;
  /** A peer's algorithms for a problem, its first choice first; none if the peer does not load. */
  vendorKernels(peer: string, problem: Problem, signal?: AbortSignal): Promise<VendorKernel[]>;
  /** Compiles ahead of a job, unless aborted first. A failure shows in that job's outcome. */
  compile(entrant: Entrant, signal?: AbortSignal): Promise<void>;
  /**
   * Resolves to an outcome for each entrant; a crash or a hang is the outcome of all of them. One
   * job runs at a time. Aborting stops the kernel and rejects.
   */
  measure(job: Job, signal?: AbortSignal): Promise<Outcome[]>;
  /** Stops the worker. */
  close(): void;
}
