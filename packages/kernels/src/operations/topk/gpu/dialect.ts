/**
 * The GPU kernels are written once, in the part of WGSL that is nearly C++. A dialect wraps that
 * text as a module of its language, and supplies what the two cannot share:
 *
 * - `thread`, and in an entry point `group`: the indices within and of the workgroup.
 * - `sizes`, whose fields are the launch's scalars, and `Offset`, which can index any operand.
 * - `readValue(at)`, `readVector(at)` and `writeValue(at, bits)`, which move values as raw bits.
 * - `canonical(bits)`: a 32-bit float's bits, ordered as the value is, with one zero and one NaN.
 * - `beats(a, b)`, the order of entries.
 * - `agreed(value)`: a barrier, after which a value that all threads hold may steer more barriers.
 * - `sumBefore(value)`: the sum of the lower threads' values. A barrier must separate two calls.
 * - WGSL's subgroup functions, and `subgroupBarrier()`.
 */
import type { ValueType } from "../operands.js";

/** How a kernel sees its input. */
export type Layout = {
  readonly type: ValueType;
  /** Lines are contiguous and a whole number of 16-byte vectors, and are read as such. */
  readonly vectors: boolean;
};

export interface EntryPoint {
  readonly name: string;
  readonly comment: string;
  readonly body: string;
}

/** A kernel's entry points, which all take the same buffers and scalars. */
export interface Module {
  readonly layout: Layout;
  readonly threads: number;
  /** How many threads a multiprocessor should hold, which bounds their registers. */
  readonly residentThreads?: number;
  readonly usesSubgroups?: boolean;
  readonly sizes: readonly string[];
  /** The buffers after the three operands, each with the type of its elements. */
  readonly scratch: Readonly<Record<string, string>>;
  /** Constants, structs, workgroup variables and functions. */
  readonly parts: readonly string[];
  readonly entryPoints: readonly EntryPoint[];
}

export interface Dialect {
  readonly language: "cuda" | "wgsl";
  /** How many subgroups may share a workgroup. WGSL does not say which threads form one. */
  readonly subgroupsPerGroup: number;
  /** A statement that waits for the launch before, where launches can overlap. */
  readonly awaitPrevious?: string;
  /** A statement that lets the next launch start early. */
  readonly releaseNext?: string;
  write(module: Module): string;
}

export const entryStruct: string = [
  "// A value's place in the order: by key, and then by tag, which is its index complemented.",
  "struct Entry { key: u32, tag: u32 }",
].join("\n");

/** Those of the functions that the text calls, or that a later function which is kept calls. */
export function calledBy(text: string, functions: Readonly<Record<string, string>>): string[] {
  const kept: string[] = [];
  for (const [name, definition] of Object.entries(functions).toReversed()) {
    if ([text, ...kept].some((caller) => caller.includes(`${name}(`))) kept.unshift(definition);
  }
  return kept;
}

/** All that a module's author wrote. */
export function textOf({ parts, entryPoints }: Module): string {
  return [...parts, ...entryPoints.map(({ body }) => body)].join("\n");
}
