/**
 * The kernels without matrix instructions are the same on CUDA and WebGPU. Their statements are
 * written in what WGSL shares with C++, once `let`, `var` and `vec4f` are defined there; a dialect
 * supplies the declarations around them.
 */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { Predicate } from "@kernelpick/predicates";
import type { KernelCode, Size } from "../../../kernel.js";
import type { Piece } from "../../../source-text.js";
import type { Signature } from "../signature.js";

export type SimtSignature = Signature & {
  /** Whether rows are moved four elements at a time. */
  readonly aligned: boolean;
  /** On CUDA, whether a launch may start while the one before it drains. */
  readonly overlap?: boolean;
};

/** An `Offset` counts the elements of a whole buffer, and has 64 bits on CUDA. */
export type ValueType = "i32" | "f32" | "vec4f" | "Offset";

export interface Routine {
  readonly comment?: string;
  readonly name: string;
  readonly takes: Readonly<Record<string, ValueType>>;
  readonly gives?: ValueType;
  readonly body: Piece;
}

export interface Entry {
  readonly name: string;
  readonly threads: number;
  /** What a thread is expected to need, so that the compiler leaves room for more blocks. */
  readonly registers: number;
  readonly blocks: string;
  readonly when?: string;
  /** May use `thread` and `block`, which can lie past the count of blocks. */
  readonly body: Piece;
}

export interface Program {
  readonly summary: string;
  readonly signature: SimtSignature;
  readonly subgroups: boolean;
  /** The fields of `problem`. */
  readonly scalars: Readonly<Record<"i32" | "Offset" | "f32", Readonly<Record<string, Size>>>>;
  /** The length of the shared array `tile`, of `vec4f`. */
  readonly sharedQuads: number;
  readonly routines: readonly Routine[];
  readonly entries: readonly Entry[];
}

export interface Dialect {
  readonly language: "cuda" | "wgsl";
  /** What a variant's name starts with. */
  readonly prefix: string;
  /** How finely prompts are split without tuning. Merging costs a launch, which CUDA overlaps. */
  readonly groupsPerUnit: number;
  specialise(device: DeviceInfo): Pick<SimtSignature, "overlap">;
  /** Whether lanes may exchange values by shuffles. The first value needs no check on the device. */
  subgroupChoices(device: DeviceInfo): readonly boolean[];
  /** What a kernel asks of the device, and of the problem's size. `lanes` is 0 without shuffles. */
  requires(
    signature: SimtSignature,
    needs: { threads: number; sharedBytes: number; lanes: number },
  ): Predicate;
  /**
   * Besides the program's own routines, its statements may use the arrays `lengths` and `partials`,
   * `fetchQ`, `fetchK` and `fetchV` of an offset, which give a `vec4f` if the signature is aligned
   * and else an `f32`, their counterpart `putO`, `fetchMask`, and `isMinusInfinity`.
   */
  assemble(program: Program): Pick<KernelCode, "source" | "launches">;
}
