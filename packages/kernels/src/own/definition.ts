import type { ScalarType } from "@kernelpick/gpu-backend";
import type { StorageType, Tolerance } from "../check.js";
import type { Configuration, Size } from "../kernel.js";
import type { Random } from "../random.js";

/** One of a kernel's buffers. */
export interface BufferDefinition<Sizes> {
  /** The type of its elements; `f32` by default. */
  readonly type?: StorageType;
  /** In elements, as an expression over the sizes. */
  readonly length: Size;
  /** `read` by default. A buffer that is updated in place, or written only in part, is `read-write`. */
  readonly access?: "read" | "write" | "read-write";
  /** Its contents before a check. By default floats are uniform in ±1, and integers in 0 to 99. */
  readonly fill?: (index: number, random: Random, sizes: Sizes) => number;
}

/** Buffers' contents as numbers, by name. */
export type Contents = Readonly<Record<string, ArrayLike<number>>>;

/** A kernel of your own: one source with parameters, and what it takes to run and check it. */
export interface KernelDefinition<
  SizeName extends string = string,
  Parameters extends Configuration = Configuration,
> {
  /** Names its problems, as in `softmax:rows=64,columns=1000`. */
  readonly name: string;
  /** WGSL, CUDA C++ or WebAssembly text. */
  readonly language: "wgsl" | "cuda" | "wat";
  /**
   * Text has the parameters declared for it: as `#define` in CUDA, and in WGSL as `const`, or as
   * `alias` for a string. A function gets them as its argument.
   */
  readonly source: string | ((parameters: Parameters) => string);
  /** The entry point; `name` by default. */
  readonly entry?: string;
  /**
   * Folders in which CUDA's `#include` looks, before the module's own folder and the toolkit's.
   * Relative ones start at the module.
   */
  readonly includes?: readonly string[];
  /** Further options for NVRTC, such as `--use_fast_math`. */
  readonly compilerOptions?: readonly string[];
  /** The values to try. */
  readonly parameters: { readonly [Name in keyof Parameters]: readonly Parameters[Name][] };
  /** Expressions over the parameters, the sizes and `device` that must all hold. */
  readonly constraints?: readonly string[];
  /** The configuration in use today, which tuning has to beat. */
  readonly default: NoInfer<Parameters>;
  /** The names of the problem's sizes. */
  readonly sizes: readonly SizeName[];
  /** The sizes to tune for, each with its number of calls (1 by default). */
  readonly problems: readonly (Readonly<Record<NoInfer<SizeName>, number>> & {
    readonly count?: number;
  })[];
  /** The first arguments, in order. In WGSL they are bindings 0, 1, … of group 0. */
  readonly buffers: Readonly<
    Record<string, BufferDefinition<Readonly<Record<NoInfer<SizeName>, number>>>>
  >;
  /**
   * The further arguments, in order; a bare type passes the size of that name. In WGSL they form
   * one uniform struct, bound after the buffers.
   */
  readonly scalars?: Readonly<
    Record<string, ScalarType | { readonly type: ScalarType; readonly value: Size }>
  >;
  /** The geometry, as expressions over parameters and sizes. WebAssembly needs none. */
  readonly launch?: {
    /** Groups along up to three axes. */
    readonly grid: readonly Size[];
    /** CUDA's threads per block, from the parameters alone. */
    readonly block?: readonly Size[];
    /** CUDA's dynamic shared memory. */
    readonly sharedBytes?: Size;
  };
  /** Computes every written buffer from the inputs, or names a configuration trusted to be right. */
  readonly reference:
    | ((
        inputs: Readonly<Record<string, Float64Array>>,
        sizes: Readonly<Record<NoInfer<SizeName>, number>>,
      ) => Contents | Promise<Contents>)
    | NoInfer<Parameters>;
  /** How far an element may be from the reference. Without it, they must be equal. */
  readonly tolerance?: Partial<Tolerance>;
  /** The arithmetic of one call, for its floor. Without it, the floor counts memory alone. */
  readonly flops?: Size;
  /** False if its result can change from run to run, as with atomic sums. */
  readonly deterministic?: boolean;
}

/** A kernel's definition is malformed. The message names the field and the value. */
export class DefinitionError extends Error {
  /** The error's kind. */
  override readonly name = "DefinitionError";
  /** The fault lies with the input. */
  readonly badInput = true;
}
