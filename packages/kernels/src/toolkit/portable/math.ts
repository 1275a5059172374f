/**
 * Functions of f32 values, which should be names. Each is the language's own where that is accurate
 * over the whole range, and is otherwise spelt out without branches, so that it serves vectors.
 */

import { times } from "../../source-text.js";
import { normalTail, geluTanh as tanhForm } from "../activation.js";
import {
  isFiniteFloat,
  isInfinite,
  maximum,
  passingNan,
  polynomial,
  withSignOf,
} from "./arithmetic.js";
import { apply, constant, type Native, select, type Value } from "./value.js";
import type { Writer } from "./writer.js";

export type Unary = (k: Writer, x: Value) => Value;

function nativeOr(name: Native, spelt: Unary): Unary {
  return (k, given) => {
    if (k.dialect.natives.includes(name)) return apply(name, given);
    const x = k.let("argument", given);
    return k.dialect.isLax ? passingNan(spelt(k, x), x) : spelt(k, x);
  };
}

/** The series c₀x + c₁x³ + c₂x⁵ + …, to so many terms. */
function oddSeries(k: Writer, x: Value, terms: number, coefficient: (n: number) => number): Value {
  const square = k.let("square", x.times(x));
  return x.times(polynomial(square, times(terms, coefficient).reverse()));
}

function factorial(n: number): number {
  return n > 1 ? n * factorial(n - 1) : 1;
}

export function exp(x: Value): Value {
  return apply("exp", x);
}

/** With x = m · 2ᵉ and m near 1, this is e ln 2 + 2 atanh((m − 1) / (m + 1)). */
export const log: Unary = nativeOr("log", (k, x) => {
  const isTiny = k.let("isTiny", x.below(2 ** -126));
  const bits = k.let("bits", select(isTiny, x.times(2 ** 23), x).bitsAs("i32"));
  const rootOfHalf = 0x3f3504f3;
  const exponent = k.let("exponent", bits.minus(rootOfHalf).shiftedRight(23));
  const m = k.let("mantissa", bits.minus(exponent.shiftedLeft(23)).bitsAs("f32"));
  const ratio = k.let("ratio", m.minus(1).over(m.plus(1)));
  const whole = exponent.to("f32").minus(select(isTiny, 23, 0));
  const result = whole.times(Math.LN2).plus(oddSeries(k, ratio, 5, (n) => 2 / (2 * n + 1)));
  const otherwise = select(x.equals(0), -Infinity, select(x.below(0), Number.NaN, x));
  return select(x.above(0).and(isFiniteFloat(x)), result, otherwise);
});

/** π in parts, all but the last so short that their products with a count of turns are exact. */
const partsOfPi = [3.140625, 0.000965118408203125, 2.5331974029541016e-6, 1.984187159361081e-9];

/** sin(x − halfTurns · π), negated where `turns` is odd. It is accurate for |x| up to 1e5. */
function reducedSine(k: Writer, x: Value, halfTurns: Value, turns: Value): Value {
  const reduced = partsOfPi.reduce((rest, part) => rest.minus(halfTurns.times(part)), x);
  const angle = k.let("angle", reduced.clamp(-1.6, 1.6));
  const sine = oddSeries(k, angle, 7, (n) => (-1) ** n / factorial(2 * n + 1));
  const result = sine.bitsAs("i32").xor(turns.to("i32").shiftedLeft(31)).bitsAs("f32");
  return select(isFiniteFloat(x), result, Number.NaN);
}

export const sin: Unary = nativeOr("sin", (k, x) => {
  const turns = k.let("turns", apply("round", x.times(1 / Math.PI)));
  return reducedSine(k, x, turns, turns);
});

export const cos: Unary = nativeOr("cos", (k, x) => {
  const turns = k.let("turns", apply("ceil", x.times(1 / Math.PI)));
  return reducedSine(k, x, k.let("halfTurns", turns.minus(0.5)), turns);
});

/** The angle is measured from the nearest of 0, π/4 and π/2. */
export const atan: Unary = nativeOr("atan", (k, x) => {
  const size = k.let("size", x.abs().min(1e30));
  const [isFlat, isSteep] = [size.below(Math.SQRT2 - 1), size.above(Math.SQRT2 + 1)];
  const rise = select(isFlat, size, select(isSteep, -1, size.minus(1)));
  const run = select(isFlat, 1, select(isSteep, size, size.plus(1)));
  const base = select(isFlat, 0, select(isSteep, Math.PI / 2, Math.PI / 4));
  const rest = oddSeries(k, k.let("slope", rise.over(run)), 9, (n) => (-1) ** n / (2 * n + 1));
  return withSignOf(x, base.plus(rest));
});

const tanhSeries = [1, -1 / 3, 2 / 15, -17 / 315, 62 / 2835];

export const tanh: Unary = nativeOr("tanh", (k, x) => {
  const size = k.let("size", x.abs().min(10));
  const near = oddSeries(k, size, tanhSeries.length, (n) => tanhSeries[n] as number);
  const far = constant(1).minus(constant(2).over(exp(size.times(2)).plus(1)));
  return withSignOf(x, select(size.below(0.3), near, far));
});

/** ln(1 − erf x) / x for x from ½ to 4, fitted so that erf is within 4e-8. */
const erfTail = [
  -5.95041035e-6, 0.00025269488, -0.00330011733, 0.0229543049, -0.105248704, -0.635753112,
  -1.1285045,
];

export const erf: Unary = nativeOr("erf", (k, x) => {
  const size = k.let("size", x.abs().min(4));
  const term = (n: number): number => (2 * (-1) ** n) / (factorial(n) * (2 * n + 1));
  const near = oddSeries(k, size, 6, (n) => term(n) / Math.sqrt(Math.PI));
  const far = constant(1).minus(exp(size.times(polynomial(size, erfTail))));
  return withSignOf(x, select(size.below(0.5), near, far));
});

export function sigmoid(x: Value): Value {
  return constant(1).over(exp(x.negated()).plus(1));
}

export function softplus(k: Writer, x: Value): Value {
  const small = k.let("small", exp(x.abs().negated()));
  const series = small.times(polynomial(small, [1 / 5, -1 / 4, 1 / 3, -1 / 2, 1]));
  return maximum(k, x, 0).plus(select(small.below(0.05), series, log(k, small.plus(1))));
}

/** The same approximation as GEMM's epilogue, so that fusing it changes nothing. */
export function gelu(k: Writer, x: Value): Value {
  const size = k.let("size", x.abs().min(normalTail.reach));
  let power = k.let("power", polynomial(size, normalTail.coefficients));
  for (let squaring = 0; squaring < 4; squaring++) power = k.let("power", power.times(power));
  return maximum(k, x, 0).minus(size.times(0.5).over(power));
}

export function geluTanh(x: Value): Value {
  return x.times(sigmoid(x.times(polynomial(x.times(x), [tanhForm.cubic, tanhForm.linear]))));
}

/** Whole powers below this are products, which are exact where they can be. */
const exponentBits = 6;

/** baseⁿ by squaring, for an i32 n from 0 to 63. */
function wholePower(k: Writer, base: Value, n: Value): Value {
  const bits = n.constant === undefined ? exponentBits : 32 - Math.clz32(n.constant);
  let [result, square]: [Value | undefined, Value] = [undefined, base];
  for (let bit = 0; bit < bits; bit++) {
    if (bit > 0) square = k.let("square", square.times(square));
    if (n.constant !== undefined && !((n.constant >> bit) & 1)) continue;
    const factor = n.constant ? square : select(n.and(1 << bit).differs(0), square, 1);
    result = k.let("product", result ? result.times(factor) : factor);
  }
  return result ?? constant(1, base.type);
}

/** As in C for floats. For integers, a negative power is cut towards zero. */
export function pow(k: Writer, x: Value, y: Value): Value {
  const known = y.constant ?? Number.NaN;
  if (Number.isInteger(known) && known >= 0 && known < 2 ** exponentBits) {
    return wholePower(k, x, y.to("i32"));
  }
  if (x.type !== "f32") {
    // Beyond 63, all but the powers of −1, 0 and 1 overflow, and for those the parity decides.
    const n = k.let("exponent", y.abs().min(y.and(1).plus(62)).to("i32"));
    return select(y.below(0).and(x.abs().differs(1)), 0, wholePower(k, x, n));
  }
  if (k.dialect.natives.includes("pow")) return apply("pow", x, y);
  const [size, steps] = [k.let("size", x.abs()), k.let("steps", y.abs())];
  const isWhole = k.let("isWhole", apply("floor", steps).equals(steps));
  const isOdd = isWhole.and(apply("floor", steps.times(0.5)).times(2).differs(steps));
  const base = k.let("base", select(y.below(0), constant(1).over(size), size));
  const product = wholePower(k, base, k.let("exponent", steps.min(63).to("i32")));
  // Some drivers make this a power of their own, which is 0 for every power of 0.
  const ofZero = select(y.below(0), Number.POSITIVE_INFINITY, 0);
  const general = select(
    size.equals(0),
    ofZero,
    select(size.equals(1), 1, exp(y.times(log(k, size)))),
  );
  const power = k.let("power", select(isWhole.and(steps.below(64)), product, general));
  const isComplex = x.below(0).and(isWhole.not()).and(isInfinite(x).not());
  const result = select(isComplex, Number.NaN, select(isOdd, withSignOf(x, power), power));
  const isOne = x.bitsAs("i32").equals(0x3f800000).or(y.to("bool").not());
  return select(isOne, 1, passingNan(result, x, y));
}
