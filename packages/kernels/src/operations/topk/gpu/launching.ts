/** What the GPU algorithms share in describing their spaces, conditions and launches. */
import { and, equal, inRange, multipleOf, type Predicate } from "@kernelpick/predicates";
import type { TopkProblem } from "@kernelpick/problem-key";
import type { Launch, Size } from "../../../kernel.js";
import { valuesPerVector, valueTypeOf } from "../operands.js";
import type { Layout, Module } from "./dialect.js";

export function layoutOf(problem: TopkProblem): Layout {
  const type = valueTypeOf(problem);
  return { type, vectors: problem.inner === 1 && problem.n % valuesPerVector(type) === 0 };
}

/** What every GPU kernel asks of a problem and a device. */
export function fits({ type, vectors }: Layout, threads: number, sharedBytes: number): Predicate {
  return and(
    equal("type", type),
    ...(vectors ? [equal("inner", 1), multipleOf("n", valuesPerVector(type))] : []),
    inRange("device.limits.threadsPerGroup", { min: threads }),
    inRange("device.limits.sharedBytesPerGroup", { min: sharedBytes }),
  );
}

/** The least power of two that covers `wanted`, kept within two others. */
export function powerOfTwo(wanted: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, 2 ** Math.ceil(Math.log2(Math.max(1, wanted)))));
}

/** The scalars that every kernel takes, and how those that are not a problem's fields are derived. */
export const commonSizes: readonly string[] = ["lines", "n", "k", "inner", "direction"];
export const commonDerived: Readonly<Record<string, Size>> = {
  lines: "rows * inner if k > 0 else 0",
  direction: "1 if largest else 4294967295",
};

export interface LaunchOptions
  extends Pick<Launch, "when" | "repeat" | "sharedBytes" | "overlapsPrevious"> {
  /** May be more than one axis of a grid allows, so an entry point must ignore surplus groups. */
  readonly groups: string;
  /** Scalars that are not the problem's fields or the derived sizes of the same name. */
  readonly sizes?: Readonly<Record<string, Size>>;
}

export function launchOf(module: Module, entry: string, options: LaunchOptions): Launch {
  const { groups, sizes = {}, ...rest } = options;
  const buffers = ["input", "values", "indices", ...Object.keys(module.scratch)];
  const layers = `max(1, ceil((${groups}) / device.limits.groupsX))`;
  return {
    entry,
    arguments: [
      ...buffers.map((buffer) => ({ buffer })),
      ...module.sizes.map((name) => ({ scalar: "u32" as const, value: sizes[name] ?? name })),
    ],
    grid: [`ceil((${groups}) / ${layers})`, layers, 1],
    block: [module.threads, 1, 1],
    ...rest,
  };
}
