import type { Kernel } from "@kernelpick/kernels";
import type { SelectorDevice } from "../../selector.js";
import type { Lines } from "../dialect.js";

/** What a launcher can do for one operation. */
export interface Operation {
  /** That of its section of the selector. */
  readonly name: string;
  /** The caller's buffers, as identifiers. A plan numbers them from 0, and its scratch after them. */
  readonly buffers: readonly string[];
  /** The same, as the kernels name them. */
  readonly operands: readonly string[];
  /** Each the body of a function of `run` and `problem`, which works out sizes and launches. */
  readonly plans: readonly Lines[];
  /** The kernels that it can run, by their position in the selector. */
  readonly kernels: readonly {
    readonly position: number;
    readonly source: number;
    readonly plan: number;
    readonly deterministic: boolean;
  }[];
}

/** Everything that goes into a launcher. */
export interface Launcher {
  readonly device: SelectorDevice;
  readonly sources: readonly string[];
  readonly operations: readonly Operation[];
  /** A flag for each of the selector's kernels: whether the selection may stop at it. */
  readonly usable: readonly boolean[];
}

/**
 * How one language launches kernels. A plan calls these steps of its `run`:
 * `scratch(bytes, zeroed)`, then for each launch its arguments, as `buffer(slot, offset, bytes)`,
 * `integer(value)`, `single(value)`, `real(value)`, or an `axis(extent, stride, box)` for each axis
 * with any `window(lower, upper, step)` and `map(slot, elementBytes, swizzleBytes)`, and last
 * `launch(entry, …)`.
 */
export interface Host {
  readonly language: Kernel["language"];
  step(name: string, operands: readonly string[]): string;
  text(value: string): string;
  /** Source for one of the device's numbers, if it is read when the launcher starts. */
  live(path: readonly string[]): string | undefined;
  file(launcher: Launcher): Lines;
}

export function linesOf(text: string): Lines {
  return text.replace(/^\n/, "").split("\n");
}

/** A file's lines, less the stand-ins for generated code with which it opens. */
export function fixedPart(file: string): Lines {
  const lines = file.trimEnd().split(/\r?\n/);
  return lines.slice(lines.findIndex((line) => line.includes("The export starts here")) + 1);
}
