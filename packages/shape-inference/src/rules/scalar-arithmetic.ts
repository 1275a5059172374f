/* Operators on single values, as they are followed through small tensors. */
import { isIntegerType } from "../data-type.js";
import { add, multiply, negate, subtract } from "../extent/arithmetic.js";
import { equal, less, maximum } from "../extent/comparison.js";
import { floorDivide, modulo } from "../extent/division.js";
import { type Extent, isInteger, lowOf } from "../extent/expression.js";
import { type RealOperator, realArithmetic } from "../extent/real.js";
import type { NodeContext } from "../infer/node-context.js";

export type Binary = (a: Extent, b: Extent, node: NodeContext) => Extent | undefined;

/** Integers past 2^53 have been rounded, so they can be passed on but not computed with. */
const isExact = (value: Extent): boolean =>
  typeof value === "object" || Number.isSafeInteger(value);

function truncatedDivide(a: Extent, b: Extent): Extent | undefined {
  if (typeof b === "number" && b < 0) return truncatedDivide(negate(a), -b);
  if (b === 0 || lowOf(b) < 0) return undefined;
  if (lowOf(a) >= 0) return floorDivide(a, b);
  return subtract(floorDivide(maximum(a, 0), b), floorDivide(maximum(negate(a), 0), b));
}

const onIntegers = { "+": add, "-": subtract, "*": multiply, "/": truncatedDivide };

export const arithmetic =
  (operator: RealOperator): Binary =>
  (a, b, node) => {
    const dtype = node.type(0);
    if (!isIntegerType(dtype)) {
      return realArithmetic(operator, dtype === "DOUBLE" ? "float64" : "float32", a, b);
    }
    const result = isExact(a) && isExact(b) ? onIntegers[operator](a, b) : undefined;
    return result !== undefined && isExact(result) ? result : undefined;
  };

/** The remainder with the dividend's sign if `truncated`, and else with the divisor's. */
export function remainder(a: Extent, b: Extent, truncated: boolean): Extent | undefined {
  if (b === 0 || !isInteger(a) || !isInteger(b) || !isExact(a) || !isExact(b)) return undefined;
  if (!truncated || (lowOf(a) >= 0 && lowOf(b) >= 0)) return modulo(a, b);
  return typeof a === "number" && typeof b === "number" ? (a % b) + 0 : undefined;
}

/** Only whole results, as libraries round the others differently. */
export const power: Binary = (base, exponent) => {
  if (typeof exponent !== "number") return undefined;
  if (typeof base === "object") {
    return exponent === 2 && isInteger(base) ? multiply(base, base) : undefined;
  }
  return Number.isSafeInteger(base ** exponent) ? base ** exponent : undefined;
};

const comparison =
  (onNumbers: (a: number, b: number) => boolean, onExpressions: typeof less): Binary =>
  (a, b, node) => {
    if (isIntegerType(node.type(0)) && !isExact(a) && a === b) return undefined;
    if (typeof a === "number" && typeof b === "number") return Number(onNumbers(a, b));
    return isInteger(a) && isInteger(b) ? onExpressions(a, b) : undefined;
  };

export const isEqual = comparison((a, b) => a === b, equal);
export const isLess = comparison((a, b) => a < b, less);
export const isLessOrEqual = comparison(
  (a, b) => a <= b,
  (a, b) => subtract(1, less(b, a)),
);

export const swapped =
  (operation: Binary): Binary =>
  (a, b, node) =>
    operation(b, a, node);
