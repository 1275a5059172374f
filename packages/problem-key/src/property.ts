import type { Problem } from "./problem.js";
import { ProblemError, quoted } from "./problem-error.js";

/** How a GEMM's result is tiled over a device. All three are reciprocals, to be multiplied by. */
export interface Tiling {
  /** 1 / a tile's height. */
  readonly perTileM: number;
  /** 1 / a tile's width. */
  readonly perTileN: number;
  /** 1 / the number of compute units. */
  readonly perUnit: number;
}

/**
 * A number derived from a problem, as plain JSON. All but `field` are worked out in float32, step
 * by step, so that they fall on the same side of a threshold as they do in Tensile's trees.
 *
 * - `field`: a numeric field, exactly; a flag is 0 or 1.
 * - `tileGranularity`: how full the tiles along one size are, from 0 to 1.
 * - `unitGranularity`: how full the waves of tiles over the compute units are, from 0 to 1.
 * - `wavesPerSimd`: the number of those waves, times `waveScale`.
 * - `problemScale`: n · n · batch.
 */
export type Property =
  | { readonly kind: "field"; readonly field: string }
  | { readonly kind: "tileGranularity"; readonly field: string; readonly perTile: number }
  | ({ readonly kind: "unitGranularity" } & Tiling)
  | ({ readonly kind: "wavesPerSimd"; readonly waveScale: number } & Tiling)
  | { readonly kind: "problemScale" };

/**
 * A property that is the caller's own function. Traces call it by the function's name. Unlike a
 * {@link Property}, it cannot be saved in a file.
 */
export type PropertyFunction<Subject extends Problem = Problem> = (
  problem: Subject,
) => number | boolean;

function numericField(problem: Problem, field: string): number {
  const value = problem[field];
  if (typeof value === "number" || typeof value === "boolean") return Number(value);
  throw new ProblemError(`${problem.op} has no numeric field ${quoted(field)}`);
}

function multiply32(left: number, right: number): number {
  return Math.fround(Math.fround(left) * Math.fround(right));
}

/** NaN at 0, which a tree sends down its "greater" branch. */
function granularity(count: number): number {
  return Math.fround(count / Math.ceil(count));
}

function tilesPerUnit(problem: Problem, { perTileM, perTileN, perUnit }: Tiling): number {
  const down = Math.ceil(multiply32(numericField(problem, "m"), perTileM));
  const across = Math.ceil(multiply32(numericField(problem, "n"), perTileN));
  return multiply32(multiply32(down, across), perUnit);
}

/**
 * A property's value for one problem.
 *
 * @param property - What to compute.
 * @param problem - The problem to compute it for.
 * @example
 * ```js
 * import { evaluateProperty, gemm } from "@kernelpick/problem-key";
 *
 * // 448 rows fill three and a half of the four tiles of 128 that cover them.
 * const problem = gemm({ m: 448, n: 64, k: 512 });
 * const fill = evaluateProperty({ kind: "tileGranularity", field: "m", perTile: 1 / 128 }, problem);
 * console.log(fill); // → 0.875
 * ```
 */
export function evaluateProperty(property: Property, problem: Problem): number;
/**
 * The same, for a property that may be a function.
 *
 * @param property - What to compute: a property, or a function of the problem.
 * @param problem - The problem to compute it for.
 */
export function evaluateProperty<Subject extends Problem>(
  property: Property | PropertyFunction<Subject>,
  problem: Subject,
): number;
export function evaluateProperty(property: Property | PropertyFunction, problem: Problem): number {
  if (typeof property === "function") {
    const value: unknown = property(problem);
    if (typeof value === "number" || typeof value === "boolean") return Number(value);
    throw new ProblemError(`${describeProperty(property)} gave ${quoted(value)}, not a number`);
  }
  switch (property.kind) {
    case "field":
      return numericField(problem, property.field);
    case "tileGranularity":
      return granularity(multiply32(numericField(problem, property.field), property.perTile));
    case "unitGranularity":
      return granularity(tilesPerUnit(problem, property));
    case "wavesPerSimd":
      return multiply32(Math.ceil(tilesPerUnit(problem, property)), property.waveScale);
    case "problemScale":
      return Math.fround(numericField(problem, "n") ** 2 * numericField(problem, "batch"));
    default:
      throw new ProblemError("a property must be of a known kind");
  }
}

function reciprocal(value: number): number {
  return Number((1 / value).toPrecision(5));
}

function describeTiling({ perTileM, perTileN, perUnit }: Tiling): string {
  return `${reciprocal(perTileM)}x${reciprocal(perTileN)} tiles on ${reciprocal(perUnit)} units`;
}

/**
 * A property in words, for traces and explanations.
 *
 * @param property - The property to describe.
 * @example
 * ```js
 * import { describeProperty } from "@kernelpick/problem-key";
 *
 * console.log(describeProperty({ kind: "tileGranularity", field: "m", perTile: 1 / 128 }));
 * ```
 */
export function describeProperty(property: Property): string;
/**
 * The same, for a property that may be a function.
 *
 * @param property - The property or function to describe.
 */
export function describeProperty(property: Property | PropertyFunction<never>): string;
export function describeProperty(property: Property | PropertyFunction<never>): string {
  if (typeof property === "function") return property.name || "an unnamed function";
  switch (property.kind) {
    case "field":
      return property.field;
    case "tileGranularity":
      return `granularity(${property.field} / ${reciprocal(property.perTile)})`;
    case "unitGranularity":
      return `granularity(${describeTiling(property)})`;
    case "wavesPerSimd":
      return `waves(${describeTiling(property)}) * ${property.waveScale}`;
    case "problemScale":
      return "n * n * batch";
  }
}
