import type { Selector, Via } from "@kernelpick/selector";
import type {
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
  readonly selector?: Selector;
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
  useSelector(selector: Selector | undefined): void;
  /** Frees the runtime's own memory and kernels. Submit any encoder that holds its work first. */
  dispose(): void;
}

/** Runs matrix products, Fourier transforms and TopK on one device. */
export interface Runtime
  extends GemmRuntime<{ matmul: MatmulCall; gemm: GemmCall; fft: FftCall; topk: TopkCall }> {
  /** Computes Fourier transforms. */
  readonly fft: Method<FftCall, "output">;
  /** Finds the best k. NaN is the greatest value, and of equal values the earlier comes first. */
  readonly topk: Method<TopkCall, "values" | "indices">;
}
