/** Arithmetic that means the same in every language: NaN is passed on, and no division traps. */
import { apply, constant, type Operand, select, type Value, valueLike } from "./value.js";
import type { Writer } from "./writer.js";

const infinityBits = 0x7f800000;

/** A float's bits but for its sign. WGSL may assume that NaN never occurs, so tests read these. */
export function magnitudeBits(x: Value): Value {
  return x.bitsAs("i32").and(0x7fffffff);
}

export function isNan(x: Value): Value {
  if (x.type !== "f32" || x.constant !== undefined) {
    return constant(+Number.isNaN(x.constant), "bool");
  }
  return magnitudeBits(x).above(infinityBits);
}

export function isInfinite(x: Value): Value {
  return x.type === "f32" ? magnitudeBits(x).equals(infinityBits) : constant(0, "bool");
}

export function isFiniteFloat(x: Value): Value {
  return magnitudeBits(x).below(infinityBits);
}

/** `result`, unless one of the inputs is NaN. */
export function passingNan(result: Value, ...inputs: readonly Value[]): Value {
  return inputs
    .filter((input) => isNan(input).constant !== 0)
    .reduce((kept, input) => select(isNan(input), input, kept), result);
}

/** A size, which is not negative, with the sign of x. */
export function withSignOf(x: Value, size: Value): Value {
  const sign = x.bitsAs("i32").and(-(2 ** 31));
  return size.bitsAs("i32").xor(sign).bitsAs("f32");
}

export function minimum(k: Writer, a: Value, b: Operand): Value {
  return extreme(k, "min", a, valueLike(b, a.type));
}

export function maximum(k: Writer, a: Value, b: Operand): Value {
  return extreme(k, "max", a, valueLike(b, a.type));
}

function extreme(k: Writer, operator: "min" | "max", a: Value, b: Value): Value {
  const [left, right] = [k.let("left", a), k.let("right", b)];
  const result = apply(operator, left, right);
  return k.dialect.keepsNan ? result : passingNan(result, left, right);
}

/** A comparison of the inputs, which is false if one is NaN. */
export function ordered(k: Writer, comparison: Value, ...inputs: readonly Value[]): Value {
  return inputs
    .filter((input) => k.dialect.isLax && isNan(input).constant !== 0)
    .reduce((kept, input) => kept.and(isNan(input).not()), comparison);
}

/** Floats are rounded once. Integers are cut towards zero, and a divisor of 0 counts as 1. */
export function divide(k: Writer, a: Value, b: Value): Value {
  if (a.type !== "f32") {
    if ((b.constant ?? 0) > 0) return a.over(b);
    // The least integer over −1 overflows, which traps in WebAssembly.
    const quotient = a.over(k.let("divisor", select(b.equals(0).or(b.equals(-1)), 1, b)));
    return select(b.equals(-1), a.negated(), quotient);
  }
  return k.dialect.isLax ? refinedQuotient(k, a, b) : a.over(b);
}

/** The first 12 bits of a float's significand. Products of two such numbers are exact. */
const leadingHalf = (x: Value): Value =>
  x
    .bitsAs("i32")
    .and(-(2 ** 12))
    .bitsAs("f32");

/** The bits of 2⁻⁹⁰, below which a correction might be flushed to zero. */
const smallBits = (127 - 90) << 23;

/**
 * Quantising rounds a quotient, so an error in its last place would show. The correction starts
 * from masked bits, so that it holds whether or not a compiler fuses or regroups the operations.
 */
function refinedQuotient(k: Writer, a: Value, b: Value): Value {
  const rough = k.let("rough", a.over(b));
  const estimate = k.let("estimate", leadingHalf(rough));
  const high = k.let("high", leadingHalf(b));
  const rest = a.minus(estimate.times(high)).minus(estimate.times(b.minus(high)));
  const refined = k.let("refined", estimate.plus(rest.over(b)));
  const isLarge = magnitudeBits(a).min(magnitudeBits(rough)).above(smallBits);
  return select(isLarge.and(isFiniteFloat(refined)), refined, rough);
}

/** What division leaves, with the sign of a. */
export function remainder(k: Writer, a: Value, b: Value): Value {
  if (a.type !== "f32") return a.minus(divide(k, a, b).times(b));
  if (k.dialect.natives.includes("fmod")) return apply("fmod", a, b);
  const [size, divisor] = [k.let("size", a.abs()), k.let("divisor", b.abs())];
  const rest = k.let("rest", size.minus(apply("trunc", size.over(divisor)).times(divisor)));
  // The quotient may have been rounded across a whole number.
  const lowered = select(rest.atLeast(divisor), rest.minus(divisor), rest);
  const result = withSignOf(a, select(rest.below(0), rest.plus(divisor), lowered));
  const isDefined = isFiniteFloat(a).and(b.to("bool")).and(isNan(b).not());
  return select(isDefined, select(isInfinite(b), a, result), Number.NaN);
}

/** What division leaves, with the sign of b. */
export function modulo(k: Writer, a: Value, b: Value): Value {
  const rest = k.let("rest", remainder(k, a, b));
  return select(rest.differs(0).and(rest.below(0).xor(b.below(0))), rest.plus(b), rest);
}

/** Horner's rule, with the coefficients from the highest power down. */
export function polynomial(x: Value, coefficients: readonly number[]): Value {
  const [leading = 0, second = 0, ...lower] = coefficients;
  return lower.reduce((sum, next) => sum.times(x).plus(next), x.times(leading).plus(second));
}
