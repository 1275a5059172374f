import { Fault, quote, UndefinedResult } from "../errors.js";
import type { BinaryOperator, FunctionName, Value } from "./tree.js";

/** As in Python, true and false count as 1 and 0, and text is never a number. */
export function toNumber(value: Value): number {
  if (typeof value === "number") return value;
  if (typeof value === "boolean") return value ? 1 : 0;
  throw new Fault(`${quote(value)} is text where a number is needed`);
}

const counted = (value: unknown): unknown => (typeof value === "boolean" ? Number(value) : value);

export function isEqual(left: unknown, right: unknown): boolean {
  return counted(left) === counted(right);
}

/** Negative, zero or positive. Text compares with text alone. */
function order(left: Value, right: Value): number {
  if (left === right) return 0;
  if (typeof left === "string" && typeof right === "string") return left < right ? -1 : 1;
  return toNumber(left) - toNumber(right);
}

function divisor(value: Value): number {
  const number = toNumber(value);
  if (number === 0) throw new UndefinedResult("division by zero");
  return number;
}

function modulo(left: number, right: number): number {
  const remainder = left % right;
  return remainder !== 0 && remainder < 0 !== right < 0 ? remainder + right : remainder;
}

/** `Math.floor(left / right)` would be off by one where the division rounds up to a whole. */
function floorDivide(left: number, right: number): number {
  return Math.round((left - modulo(left, right)) / right);
}

function finite(result: number, operation: string): number {
  if (!Number.isFinite(result)) throw new UndefinedResult(`${operation} has no finite value here`);
  return result;
}

function whole(value: Value): number {
  const number = toNumber(value);
  if (!Number.isInteger(number)) throw new Fault(`${number} has no bits, as it is not whole`);
  return number;
}

function shiftFactor(value: Value): number {
  if (whole(value) < 0) throw new UndefinedResult("a shift by a negative count");
  return 2 ** Math.min(whole(value), 1023);
}

/** JavaScript's bit operators keep 32 bits of a number, but all of a bigint. */
function bits(value: Value): bigint {
  return BigInt(whole(value));
}

/** All but `and` and `or`, which may leave an operand unevaluated, and `!=`, which negates `==`. */
export const operators: Record<
  Exclude<BinaryOperator, "and" | "or" | "!=">,
  (left: Value, right: Value) => Value
> = {
  "==": isEqual,
  "<": (left, right) => order(left, right) < 0,
  "<=": (left, right) => order(left, right) <= 0,
  ">": (left, right) => order(left, right) > 0,
  ">=": (left, right) => order(left, right) >= 0,
  "|": (left, right) => Number(bits(left) | bits(right)),
  "^": (left, right) => Number(bits(left) ^ bits(right)),
  "&": (left, right) => Number(bits(left) & bits(right)),
  "<<": (left, right) => finite(whole(left) * shiftFactor(right), "<<"),
  ">>": (left, right) => Math.floor(whole(left) / shiftFactor(right)),
  "+": (left, right) => toNumber(left) + toNumber(right),
  "-": (left, right) => toNumber(left) - toNumber(right),
  "*": (left, right) => toNumber(left) * toNumber(right),
  "/": (left, right) => toNumber(left) / divisor(right),
  "//": (left, right) => floorDivide(toNumber(left), divisor(right)),
  "%": (left, right) => modulo(toNumber(left), divisor(right)),
  "**": (left, right) => finite(toNumber(left) ** toNumber(right), "**"),
};

/** Functions of two or more numbers, which are applied pair by pair. */
export const folds = { min: Math.min, max: Math.max };

export const functions: Record<
  Exclude<FunctionName, keyof typeof folds>,
  (value: number) => number
> = {
  abs: Math.abs,
  ceil: Math.ceil,
  floor: Math.floor,
  log2: (value) => finite(Math.log2(value), "log2"),
  sqrt: (value) => finite(Math.sqrt(value), "sqrt"),
};
