import type { Problem } from "./problem.js";
import { ProblemError } from "./problem-error.js";
import {
  describeProperty,
  evaluateProperty,
  type Property,
  type PropertyFunction,
} from "./property.js";

/** How {@link buildKey} stores and reports a key. */
export interface KeyOptions {
  /** A fixed length, filled up with zeros. Without it the key grows to one value per property. */
  readonly length?: number;
  /** Rounds every value to float32, as trees compare them. Otherwise sizes are exact. */
  readonly float32?: boolean;
  /** Receives one line with each property and its value. */
  readonly trace?: (line: string) => void;
}

/**
 * The values of an ordered list of properties for one problem.
 *
 * @param properties - What each element of the key is.
 * @param problem - The problem to describe.
 * @param options - A length to pad the key to, float32 rounding, and a trace.
 * @example
 * ```js
 * import { buildKey, gemm } from "@kernelpick/problem-key";
 *
 * const problem = gemm({ m: 448, n: 64, k: 512 });
 * const key = buildKey([{ kind: "field", field: "n" }, { kind: "field", field: "k" }], problem);
 * console.log(key); // → [ 64, 512 ]
 * ```
 */
export function buildKey(
  properties: readonly Property[],
  problem: Problem,
  options?: KeyOptions,
): number[];
/**
 * The same, where some properties are the caller's own functions.
 *
 * @param properties - What each element of the key is: a property, or a function of the problem.
 * @param problem - The problem to describe.
 * @param options - A length to pad the key to, float32 rounding, and a trace.
 */
export function buildKey<Subject extends Problem>(
  properties: readonly (Property | PropertyFunction<Subject>)[],
  problem: Subject,
  options?: KeyOptions,
): number[];
export function buildKey(
  properties: readonly (Property | PropertyFunction)[],
  problem: Problem,
  { length = properties.length, float32 = false, trace }: KeyOptions = {},
): number[] {
  if (properties.length === 0) throw new ProblemError("a key needs at least one property");
  if (!Number.isInteger(length) || length < properties.length) {
    throw new ProblemError(`a key of length ${length} cannot hold ${properties.length} properties`);
  }
  const key = properties.map((property) => {
    const value = evaluateProperty(property, problem);
    return float32 ? Math.fround(value) : value;
  });
  trace?.(
    `key: ${properties.map((property, at) => `${describeProperty(property)} = ${key[at]}`).join(", ")}`,
  );
  while (key.length < length) key.push(0);
  return key;
}
