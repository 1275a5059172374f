/** What each function of a formula does. Its arguments are names or constants. */
import type { TermFunction } from "@kernelpick/problem-key";
import {
  divide,
  isInfinite,
  isNan,
  maximum,
  minimum,
  modulo,
  ordered,
  passingNan,
  remainder,
} from "../../toolkit/portable/arithmetic.js";
import * as math from "../../toolkit/portable/math.js";
import {
  apply,
  constant,
  select,
  type Value,
  type ValueType,
} from "../../toolkit/portable/value.js";
import type { Writer } from "../../toolkit/portable/writer.js";

type Definition = (k: Writer, a: Value, b: Value, c: Value) => Value;

const byWidth: readonly ValueType[] = ["bool", "i32", "i64", "f32"];

/** The values in the widest of their types, and at least in `least`. */
function promote(least: ValueType, values: readonly Value[]): [Value, Value, Value] {
  const width = Math.max(
    ...[least, ...values.map(({ type }) => type)].map((type) => byWidth.indexOf(type)),
  );
  return values.map((value) => value.to(byWidth[width] ?? least)) as [Value, Value, Value];
}

function over(least: ValueType, define: Definition): Definition {
  return (k, ...given) => define(k, ...promote(least, given));
}

const real = (define: Definition): Definition => over("f32", define);
const numeric = (define: Definition): Definition => over("i32", define);

function logical(operator: "and" | "or" | "xor"): Definition {
  return (_, a, b) => apply(operator, a.to("bool"), b.to("bool"));
}

function comparison(compare: (a: Value, b: Value) => Value): Definition {
  return numeric((k, a, b) => ordered(k, compare(a, b), a, b));
}

function rounding(operator: "floor" | "ceil" | "round"): Definition {
  return (_, x) => (x.type === "f32" ? apply(operator, x) : x);
}

const one = constant(1);

export const functions: Readonly<Record<TermFunction, Definition>> = {
  add: numeric((_, a, b) => a.plus(b)),
  sub: numeric((_, a, b) => a.minus(b)),
  mul: numeric((_, a, b) => a.times(b)),
  div: numeric(divide),
  mod: numeric(modulo),
  fmod: numeric(remainder),
  pow: numeric(math.pow),
  min: numeric(minimum),
  max: numeric(maximum),
  clip: numeric((k, x, least, most) => minimum(k, maximum(k, x, least), most)),
  neg: numeric((_, x) => x.negated()),
  abs: numeric((_, x) => x.abs()),
  sign: numeric((_, x) => passingNan(select(x.above(0), 1, select(x.below(0), -1, x)), x)),
  floor: rounding("floor"),
  ceil: rounding("ceil"),
  round: rounding("round"),
  sqrt: real((_, x) => apply("sqrt", x)),
  rsqrt: real((_, x) => one.over(apply("sqrt", x))),
  reciprocal: real((k, x) => divide(k, one, x)),
  exp: real((_, x) => math.exp(x)),
  log: real(math.log),
  sin: real(math.sin),
  cos: real(math.cos),
  tan: real((k, x) => math.sin(k, x).over(math.cos(k, x))),
  atan: real(math.atan),
  tanh: real(math.tanh),
  erf: real(math.erf),
  sigmoid: real((_, x) => math.sigmoid(x)),
  softplus: real(math.softplus),
  relu: numeric((k, x) => maximum(k, x, 0)),
  gelu: real(math.gelu),
  geluTanh: real((_, x) => math.geluTanh(x)),
  silu: real((_, x) => x.over(math.exp(x.negated()).plus(1))),
  mish: real((k, x) => x.times(math.tanh(k, math.softplus(k, x)))),
  hardSwish: real((_, x) =>
    x.times(
      x
        .times(1 / 6)
        .plus(0.5)
        .clamp(0, 1),
    ),
  ),
  elu: real((_, x, alpha) => select(x.below(0), math.exp(x).minus(1).times(alpha), x)),
  eq: comparison((a, b) => a.equals(b)),
  lt: comparison((a, b) => a.below(b)),
  le: comparison((a, b) => a.atMost(b)),
  gt: comparison((a, b) => a.above(b)),
  ge: comparison((a, b) => a.atLeast(b)),
  and: logical("and"),
  or: logical("or"),
  xor: logical("xor"),
  not: (_, x) => x.to("bool").not(),
  isNan: (_, x) => isNan(x),
  isInf: (_, x) => isInfinite(x),
  where(_, condition, ifTrue, ifFalse) {
    const [chosen, other] = promote("bool", [ifTrue, ifFalse]);
    return select(condition.to("bool"), chosen, other);
  },
};

/** A whole number is an integer, so that it takes the type of the values beside it. */
export function literalType(number: number): ValueType {
  if (!Number.isInteger(number) || Object.is(number, -0) || Math.abs(number) > 2 ** 63)
    return "f32";
  return number === (number | 0) ? "i32" : "i64";
}
