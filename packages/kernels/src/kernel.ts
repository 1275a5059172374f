import type { Language, ScalarType, TensorMap, Triple } from "@kernelpick/gpu-backend";
import type { Predicate } from "@kernelpick/predicates";

/** A value for each of a variant's parameters. */
export type Configuration = Readonly<Record<string, number | string | boolean>>;

/** A number, or an expression over the problem's fields, `device` and the kernel's `derived`. */
export type Size = number | string;

/** A named buffer of the problem, a scratch buffer or a constant, or a part of one. */
export interface BufferArgument {
  readonly buffer: string;
  readonly offsetBytes?: Size;
  readonly bytes?: Size;
}

/** A {@link TensorMap} whose sizes wait for a problem. */
export interface TensorMapArgument
  extends Pick<TensorMap, "elementBytes" | "box" | "swizzleBytes"> {
  readonly tensorMap: string;
  readonly extents: readonly Size[];
  readonly strideBytes: readonly Size[];
  /**
   * A smaller second size for the box, which fits the problem and is faster. A launcher may ignore
   * it, provided that it also ignores every scalar's `withBoxLines`.
   */
  readonly boxLines?: Size;
  readonly im2col?: readonly Triple<Size>[];
}

/** A number that is passed by value. */
export interface ScalarArgument {
  readonly scalar: ScalarType;
  readonly value: Size;
  /** Takes the place of `value` in a launcher that honours the tensor maps' `boxLines`. */
  readonly withBoxLines?: Size;
}

/** One argument of a launch. */
export type LaunchArgument = BufferArgument | TensorMapArgument | ScalarArgument;

/** A dispatch whose sizes wait for a problem. One whose grid comes out empty is left out. */
export interface Launch {
  readonly entry: string;
  readonly arguments: readonly LaunchArgument[];
  /** Groups along each axis; absent for WebAssembly. */
  readonly grid?: Triple<Size>;
  readonly block?: Triple;
  readonly sharedBytes?: Size;
  readonly cluster?: Triple<Size>;
  readonly overlapsPrevious?: boolean;
  /** An expression that must hold for the launch to happen. */
  readonly when?: string;
  /** Launches `count` times, with the name `index` counting from 0 in this launch's sizes. */
  readonly repeat?: { readonly index: string; readonly count: Size };
}

/** Working memory that a kernel needs besides the problem's buffers. */
export interface Scratch {
  readonly name: string;
  readonly bytes: Size;
  /** The memory starts as zeros, and the kernel leaves it so. Otherwise it starts as anything. */
  readonly zeroed?: boolean;
}

/** A read-only table, such as twiddles, that the family's `constant` computes from a recipe. */
export interface Constant {
  readonly name: string;
  readonly recipe: Configuration;
}

/** What a variant emits for one configuration. */
export interface KernelCode {
  readonly source: string;
  /** Named sizes, each an expression that may use the ones before it. */
  readonly derived?: Readonly<Record<string, Size>>;
  /** @internal How many waves of tiles it runs, as such an expression. Its time jumps with them. */
  readonly waves?: string;
  readonly scratch?: readonly Scratch[];
  readonly constants?: readonly Constant[];
  readonly launches: readonly Launch[];
}

/** Which kernel of a family. */
export interface KernelChoice {
  readonly variant: string;
  readonly parameters: Configuration;
}

/** A kernel as plain JSON. It takes its sizes at run time, so one compilation serves every shape. */
export interface Kernel extends KernelChoice, KernelCode {
  readonly name: string;
  readonly family: string;
  readonly language: Language;
  /** Where it applies, as a condition on the problem's fields and `device`. */
  readonly predicate: Predicate;
  /** Whether it gives the same bits on every run. */
  readonly deterministic: boolean;
}
