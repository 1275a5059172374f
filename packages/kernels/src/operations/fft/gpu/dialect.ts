import type { Launch } from "../../../kernel.js";
import type { Piece } from "../../../source-text.js";

/** `index`, `complex`, or a number for an array of that many complex values. */
export type ValueType = "index" | "complex" | number;

export interface Signature {
  readonly name: string;
  readonly parameters: Readonly<Record<string, ValueType>>;
  readonly returns?: ValueType;
}

/** An array in device memory that a stage uses. */
export interface Binding {
  readonly name: string;
  readonly element: "complex" | "real";
  readonly writable: boolean;
}

/** One stage's code, ready to be wrapped as an entry point. */
export interface StageText {
  readonly name: string;
  readonly comment: string;
  readonly bindings: readonly Binding[];
  readonly threads: number;
  /** What a thread is expected to need, so that the compiler leaves room for more groups. */
  readonly registers: number;
  readonly sharedPoints: number;
  readonly functions: readonly string[];
  /** May use the indices `thread` and `group`. */
  readonly body: Piece;
}

/**
 * What differs between CUDA and WGSL. In both, `complex` has fields x and y, and can be added,
 * subtracted and scaled. Each stage has its bindings, the count `lines`, and the shared array
 * `exchange`.
 */
export interface Dialect {
  readonly prelude: string;
  readonly barrier: string;
  literal(value: number): string;
  /** What builds an array of complex values from a list, and what closes that list. */
  arrayBrackets(count: number): readonly [open: string, close: string];
  declareIndex(name: string, value: string): string;
  declare(name: string, value: string): string;
  select(condition: string, ifTrue: string, ifFalse: string): string;
  define(signature: Signature, body: Piece): string;
  /** Accesses to a complex element that no later stage will want from the cache. */
  readonly streaming?: {
    load(element: string): string;
    store(element: string, value: string): string;
  };
  /** How a stage refers to something of its own. */
  member(stage: string, name: string): string;
  entryPoint(stage: StageText): string;
  /** What a launch must say of a stage's threads and shared memory. */
  resources(threads: number, sharedBytes: number): Pick<Launch, "block" | "sharedBytes">;
}
