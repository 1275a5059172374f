import type { BufferRange, DeviceBuffer } from "@kernelpick/gpu-backend";
import type { Family, Kernel } from "@kernelpick/kernels";
import type { Problem } from "@kernelpick/problem-key";
import type { Selector, SelectorJson, Via } from "@kernelpick/selector";
import type {
  AnyCall,
  FftCall,
  GemmCall,
  MatmulCall,
  NumberArray,
  Operand,
  Rehearsal,
  TopkCall,
} from "./calls.js";

/** How to choose kernels. */
export interface RuntimeOptions {
  /** Asked first. The built-in defaults answer for whatever it does not. */
  readonly selector?: Selector | SelectorJson;
  /** Your own families, for `run`. One takes the place of a built-in family of its name. */
  readonly families?: readonly Family[];
  /**
   * Asked once about each kernel that `record`, `update` or `warmUp` chooses, before they resolve.
   * A kernel that it refuses gives way to the next choice, and is never chosen again.
   * @internal
   */
  trusts?(chosen: { family: Family; kernel: Kernel; problem: Problem }): boolean | Promise<boolean>;
}

/** Which kernel a call runs, and why. */
export interface Choice {
  /** The kernel's name. */
  readonly kernel: string;
  /** How a selector reached it. With `default` and `planner` it is the family's untuned choice. */
  readonly via: Exclude<Via, "none"> | "default";
  /** The problem's text, as `kernelpick tune` takes it. */
  readonly problem: string;
  /** The buffers that the kernel cannot use where they lie, and that go through a copy. */
  readonly copied: readonly string[];
  /** Every step on the way to the kernel, a line each. */
  explain(): string;
}

/**
 * Runs an operation. Calls take effect in the order they are made, awaited or not. Bad input
 * rejects with a {@link CallError} or a `ProblemError`.
 */
export interface Method<Given, Output extends string> {
  /** Writes to the outputs given. */
  (call: Given & Readonly<Record<Output, Operand>>): Promise<Choice>;
  /** Resolves with the outputs as new arrays. */
  (call: Given): Promise<Choice & Readonly<Record<Output, NumberArray>>>;
}

/** Runs matrix products on one device. */
export interface GemmRuntime<Calls = { matmul: MatmulCall; gemm: GemmCall }> {
  /** Multiplies row-major matrices. */
  readonly matmul: Method<MatmulCall, "c">;
  /** Multiplies column-major matrices. */
  readonly gemm: Method<GemmCall, "c">;
  /** Compiles a call's kernel in the background and sets aside its scratch memory. Runs nothing. */
  warmUp<Name extends keyof Calls>(method: Name, call: Rehearsal<Calls[Name]>): Promise<Choice>;
  /** Chooses through another selector from now on, or through none. Compiled kernels are kept. */
  useSelector(selector: Selector | SelectorJson | undefined): void;
  /** Frees the runtime's own memory and kernels. Submit any encoder that holds its work first. */
  dispose(): void;
}

/** The arguments of one call of `run`. Its operands must be buffers. */
export type RecordedCall = readonly [op: string | Problem, call: AnyCall];

/** A sequence of calls, ready to run as a whole: one pass on WebGPU, and a graph on CUDA. */
export interface CallRecording {
  /** The kernel of each call. */
  readonly choices: readonly Choice[];
  /** How many launches each call takes, once it has been replayed. */
  readonly dispatches: readonly number[];
  /**
   * Runs the calls on what their buffers hold now, and resolves to copies of `reads` as the calls
   * left them. With nothing to read, it does not wait for a WebGPU device.
   */
  replay(reads?: readonly (GPUBuffer | DeviceBuffer | BufferRange)[]): Promise<ArrayBuffer[]>;
  /**
   * Replaces the calls, and resolves once their kernels are compiled. Those that were recorded
   * already, as objects, are not looked at again.
   */
  update(calls: readonly RecordedCall[]): Promise<void>;
  /** Runs the calls in order, each `repeats` times, and resolves to the time of one run of each. */
  measureMicros(repeats?: number): Promise<number[]>;
  /** Frees what was recorded. */
  dispose(): void;
}

/** The calls that have a method of their own. */
export type NamedCalls = {
  matmul: MatmulCall;
  gemm: GemmCall;
  fft: FftCall;
  topk: TopkCall;
};

/** Runs the kernels of any family on one device. */
export interface Runtime extends GemmRuntime<NamedCalls> {
  /**
   * Runs any operation. Give its name, and its fields beside the operands, or give a problem and
   * the operands alone. Outputs that are left out come back as new arrays.
   */
  run<Output extends string = string>(
    op: string | Problem,
    call: AnyCall,
  ): Promise<Choice & Readonly<Record<Output, NumberArray>>>;
  /** Checks the calls and compiles their kernels side by side. Runs nothing. */
  record(calls: readonly RecordedCall[]): Promise<CallRecording>;
  /** Compiles a call's kernel in the background and sets aside its scratch memory. Runs nothing. */
  warmUp: GemmRuntime<NamedCalls>["warmUp"] &
    ((op: string | Problem, call?: AnyCall) => Promise<Choice>);
  /** Computes Fourier transforms. */
  readonly fft: Method<FftCall, "output">;
  /** Finds the best k. NaN is the greatest value, and of equal values the earlier comes first. */
  readonly topk: Method<TopkCall, "values" | "indices">;
}
