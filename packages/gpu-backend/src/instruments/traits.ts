import type { DeviceInfo, Triple } from "../device.js";

/** A small kernel that stands for another framework's. It adds 1 to each float of its one buffer. */
export interface ForeignKernel {
  readonly source: string;
  readonly entry: string;
  readonly grid: Triple;
  readonly block: Triple;
  /** The size of its buffer. */
  readonly bytes: number;
}

/** How a back end's devices behave, as far as whoever times kernels on them has to know. */
export interface Traits {
  /**
   * Kernels run on the thread that calls them. So compiling disturbs their timing, recording them
   * costs nothing, and the engine may optimise them only once they have run for a while.
   */
  readonly runsOnHost: boolean;
  /** Further devices can be opened by their index. */
  readonly indexed: boolean;
  /** The system may reset a real GPU that spends seconds on one submission. */
  readonly watchdog: boolean;
  /** How long a sample must last for the clock to read it well, in a search and in a race. */
  readonly sampleMicros: { readonly search: number; readonly final: number };
  /** The vendor's libraries that the back end has bindings for. */
  readonly libraries: readonly string[];
  /** Absent where kernels are not launched, so that a neighbour makes no difference. */
  readonly foreignKernel?: ForeignKernel;
  /** The rate of arithmetic in a type, as a multiple of f32's. */
  rateOf(type: string, device: DeviceInfo): number;
}
