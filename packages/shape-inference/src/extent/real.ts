/*
 * Exporters compute some sizes in floating point, such as an image's height times a scale. Those
 * steps are kept as they are, rounding included, and become integer arithmetic only where that is
 * exact for whole numbers below 2^24.
 */
import { add, multiply, subtract } from "./arithmetic.js";
import { ceilDivide, floorDivide } from "./division.js";
import {
  type Extent,
  fromAtom,
  isInteger,
  lowOf,
  operandText,
  soleAtom,
  unbounded,
} from "./expression.js";

export type RealOperator = "+" | "-" | "*" | "/";
export type Precision = "float32" | "float64";

const onNumbers: Record<RealOperator, (a: number, b: number) => number> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
};
const onIntegers = { "+": add, "-": subtract, "*": multiply };

const isSmallInteger = (extent: Extent): boolean =>
  isInteger(extent) && (typeof extent === "object" || Math.abs(extent) < 2 ** 24);

const isInversePowerOfTwo = (extent: Extent): extent is number =>
  typeof extent === "number" && extent < 1 && Number.isInteger(Math.log2(extent));

function isSinglePrecision(value: Extent): boolean {
  if (typeof value === "number") return Math.fround(value) === value;
  const atom = soleAtom(value);
  if (atom?.kind === "min" || atom?.kind === "max") return atom.operands.every(isSinglePrecision);
  return isInteger(value) || `${value}`.startsWith("float32(");
}

export function roundTo(precision: Precision, value: Extent): Extent {
  if (precision === "float64") return value;
  if (typeof value === "number") return Math.fround(value);
  return isSinglePrecision(value) ? value : realArithmetic("*", precision, value, 1);
}

export function realArithmetic(
  operator: RealOperator,
  precision: Precision,
  a: Extent,
  b: Extent,
): Extent {
  if (typeof a === "number" && typeof b === "number") {
    return roundTo(precision, onNumbers[operator](a, b));
  }
  const integers = isSmallInteger(a) && isSmallInteger(b);
  if (integers && operator !== "/") return onIntegers[operator](a, b);
  if (operator === "*" && isInversePowerOfTwo(b)) return realArithmetic("/", precision, a, 1 / b);
  const wrapper = precision === "float32" ? precision : "";
  return fromAtom({
    kind: integers ? "quotient" : "real",
    text: `${wrapper}(${operandText(a)} ${operator} ${operandText(b)})`,
    operands: [a, b],
    rebuild: (left, right) => realArithmetic(operator, precision, left, right),
    ...unbounded,
    ...(operator !== "-" && lowOf(a) >= 0 && lowOf(b) >= 0 && { low: 0 }),
    fractional: true,
  });
}

export function toInteger(direction: "floor" | "ceil" | "trunc", value: Extent): Extent {
  if (typeof value === "number") return Math[direction](value) + 0;
  if (isInteger(value)) return value;
  if (direction === "trunc" && value.low >= 0) return toInteger("floor", value);
  const atom = soleAtom(value);
  if (atom?.kind === "quotient" && direction !== "trunc") {
    const [a, b] = atom.operands as [Extent, Extent];
    return direction === "floor" ? floorDivide(a, b) : ceilDivide(a, b);
  }
  return fromAtom({
    kind: "real",
    text: `${direction}(${value})`,
    operands: [value],
    rebuild: (operand) => toInteger(direction, operand),
    low: Math[direction](value.low),
    high: Math[direction](value.high),
  });
}

export function roundHalfToEven(value: number): number {
  const nearest = Math.round(value);
  return nearest - value === 0.5 && nearest % 2 !== 0 ? nearest - 1 : nearest + 0;
}
