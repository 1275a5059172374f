import type { TensorType } from "@kernelpick/problem-key";
import type { KernelCode, Size } from "../../kernel.js";
import type { Native, Value, ValueType } from "./value.js";

/** An operand or scratch buffer of a kernel. */
export interface Buffer {
  readonly name: string;
  readonly type: TensorType;
  isRead: boolean;
  isWritten: boolean;
  /** How many neighbouring elements each access moves. On a GPU, all its accesses must agree. */
  lanes: number;
}

export interface Scalar {
  readonly name: string;
  readonly type: "i32" | "f32";
  readonly value: Size;
}

/** An array that the threads of a group share, of elements like `element`. */
export interface SharedArray {
  readonly name: string;
  readonly element: Value;
  readonly length: number;
}

export interface Entry {
  readonly name: string;
  /** On a GPU, the body sees which of these it is as `group`, and its `thread` in that group. */
  readonly groups: Size;
  /** An expression that must hold for the launch to happen. */
  readonly when?: string;
  readonly locals: readonly Value[];
  readonly buffers: ReadonlySet<Buffer>;
  readonly body: readonly string[];
}

/** How a kernel runs. */
export type Settings = {
  /** How many neighbouring elements a thread takes at once. */
  readonly lanes: number;
  /** The threads in a group; 1 in WebAssembly. */
  readonly threads: number;
  /** Whether a CUDA launch may start while the one before it drains. */
  readonly overlap: boolean;
  /** The groups that a CUDA multiprocessor must hold. The compiler may spend all that leaves on registers. */
  readonly resident?: number;
};

/** A whole kernel, ready to print. All its entry points take the same arguments. */
export interface Module extends Settings {
  readonly buffers: readonly Buffer[];
  readonly scalars: readonly Scalar[];
  readonly shared: readonly SharedArray[];
  readonly entries: readonly Entry[];
}

/** The counter of a loop runs from `from`, in steps of `by`, while it is below `to`. */
export interface Range {
  readonly from: Value;
  readonly to: Value;
  readonly by: Value;
}

/** How one language spells the pieces of a portable kernel. */
export interface Dialect {
  readonly isGpu: boolean;
  /** Whether its compilers keep fewer loads in flight where those stand behind branches. */
  readonly avoidsBranches?: boolean;
  readonly natives: readonly Native[];
  /** Whether `min` and `max` pass NaN on. */
  readonly keepsNan: boolean;
  /** Whether its compilers may assume that no NaN occurs, and may divide inexactly. */
  readonly isLax: boolean;
  /** How the body refers to a scalar argument. */
  scalarName(name: string): string;
  declare(name: Value, value: Value): string;
  /** Declares a vector of these scalars. */
  declareLanes(name: Value, lanes: readonly Value[]): string;
  /** Declares the stored bits of the elements from `index` on; see {@link storedAs}. */
  load(name: Value, buffer: Buffer, index: Value): string;
  store(buffer: Buffer, index: Value, name: Value): string;
  assign(target: Value, value: Value): string;
  when(condition: Value, body: readonly string[]): string;
  loop(counter: Value, range: Range, body: readonly string[]): string;
  readonly barrier: string;
  print(module: Module): Pick<KernelCode, "source" | "launches">;
}

/** Whether a load extends the sign. The 4-bit types are loaded in pairs, as unsigned bytes. */
export function extendsSign(type: TensorType): boolean {
  return type.startsWith("i") && type !== "i4";
}

/** What a load gives and a store takes. The 16-bit floats are their bits. */
export function storedAs(type: TensorType): ValueType {
  if (type === "f32") return "f32";
  return type === "i64" || type === "u64" || type === "u32" ? "i64" : "i32";
}
