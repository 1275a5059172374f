import { code, times } from "../../source-text.js";
import { type Activation, geluTanh, normalTail } from "../activation.js";
import { exp, expLocals } from "./exp.js";
import type { Simd } from "./simd.js";
import { declare, get, set } from "./text.js";

/**
 * The function `$activate` of one vector, or nothing where there is no activation. `clip` reads its
 * bounds from the globals `$clipMin` and `$clipMax`.
 */
export function activationFunction(activation: Activation, simd: Simd): string | undefined {
  if (activation === "none") return undefined;
  if (activation === "gelu") return gelu(simd);
  return code`
    (func $activate (param $x v128) (result v128)
      ${needsExponential(activation) && declare("local", expLocals, "v128")}
      ${activated(activation, simd, get("x"))})`;
}

/**
 * An activation of a variable's value, as an expression. The cheap ones are written in place, since
 * an engine saves every vector register around a call.
 */
export function inlineActivation(activation: Activation, simd: Simd, x: string): string {
  if (activation === "none") return x;
  return isCalled(activation) ? `(call $activate ${x})` : activated(activation, simd, x);
}

/** Whether {@link inlineActivation} needs {@link activationFunction}. */
export function isCalled(activation: Activation): activation is "gelu" | "geluTanh" | "silu" {
  return activation === "gelu" || needsExponential(activation);
}

/** The exponential is written for f32 alone. */
export function needsExponential(activation: Activation): boolean {
  return activation === "silu" || activation === "geluTanh";
}

/** pmin and pmax keep a NaN in their first operand. */
function activated(
  activation: Exclude<Activation, "none" | "gelu">,
  { apply, constant, multiplyAdd, zero }: Simd,
  x: string,
): string {
  const clip = (value: string, least: string, most: string): string =>
    apply("pmin", apply("pmax", value, least), most);
  const timesSigmoid = (of: string): string =>
    apply("div", x, apply("add", constant(1), exp(apply("neg", of))));
  switch (activation) {
    case "relu":
      return apply("pmax", x, zero);
    case "clip":
      return clip(
        x,
        apply("splat", "(global.get $clipMin)"),
        apply("splat", "(global.get $clipMax)"),
      );
    case "hardSwish":
      return apply(
        "mul",
        x,
        clip(multiplyAdd(x, constant(1 / 6), constant(0.5)), zero, constant(1)),
      );
    case "silu":
      return timesSigmoid(x);
    case "geluTanh":
      return timesSigmoid(
        apply(
          "mul",
          x,
          multiplyAdd(apply("mul", x, x), constant(geluTanh.cubic), constant(geluTanh.linear)),
        ),
      );
  }
}

function gelu(simd: Simd): string {
  const { apply, constant } = simd;
  const { locals, statements, tail } = simd.scalar === "f32" ? fittedTail(simd) : seriesTail(simd);
  return code`
    (func $activate (param $x v128) (result v128)
      ${declare("local", ["t", ...locals], "v128")}
      ${set("t", apply("pmin", apply("abs", get("x")), constant(normalTail.reach)))}
      ${statements}
      ${apply("sub", activated("relu", simd, get("x")), apply("mul", get("t"), tail))})`;
}

/** How to compute the normal distribution's tail beyond `$t`. */
interface Tail {
  readonly locals: readonly string[];
  readonly statements: readonly string[];
  readonly tail: string;
}

function fittedTail({ apply, constant, multiplyAdd }: Simd): Tail {
  const [leading, ...lower] = normalTail.coefficients;
  const power = get("power");
  return {
    locals: ["power"],
    statements: [
      set("power", constant(leading)),
      ...lower.map((coefficient) =>
        set("power", multiplyAdd(power, get("t"), constant(coefficient))),
      ),
      ...times(4, () => set("power", apply("mul", power, power))),
    ],
    tail: apply("div", constant(0.5), power),
  };
}

/**
 * To full precision: the area from 0 to t is Σ t²ⁿ⁺¹/(2n+1)!! over √(2π) Σ t²ⁿ/(2n)!!, the second
 * sum being exp(t²/2). All terms are positive, so nothing cancels.
 */
function seriesTail({ apply, constant }: Simd): Tail {
  const addTerm = (series: string): string[] => [
    set(series, apply("add", get(series), get(`${series}Term`))),
    set("index", apply("add", get("index"), constant(1))),
    set(
      `${series}Term`,
      apply("mul", get(`${series}Term`), apply("div", get("square"), get("index"))),
    ),
  ];
  const stillGrows = apply("gt", get("evenTerm"), apply("mul", get("even"), constant(2 ** -58)));
  const area = apply(
    "div",
    get("odd"),
    apply("mul", get("even"), constant(Math.sqrt(2 * Math.PI))),
  );
  return {
    locals: ["square", "index", "even", "evenTerm", "odd", "oddTerm"],
    statements: [
      set("square", apply("mul", get("t"), get("t"))),
      set("index", constant(1)),
      set("evenTerm", constant(1)),
      set("oddTerm", get("t")),
      code`
        (loop $terms
          ${addTerm("even")}
          ${addTerm("odd")}
          (br_if $terms (v128.any_true ${stillGrows})))`,
    ],
    tail: apply("sub", constant(0.5), area),
  };
}
