import { code, times } from "../../source-text.js";
import { type Activation, geluTanh, normalTail, type ProductActivation } from "../activation.js";

function returning(value: string): string {
  return `fn activate(x: Value) -> Value { return ${value}; }`;
}

/** `max` and `clamp` may drop a NaN, and a compiler may assume that there is none, so bits tell. */
function passingNan(value: string, isVector: boolean): string {
  const bits = isVector ? "vec4u" : "u32";
  return `select(${value}, x, bitcast<${bits}>(x) * 2 > ${bits}(0xff000000))`;
}

/**
 * Defines `activate(x)` on the alias `Value`, an f32 or a vector of them, or nothing where there is
 * no activation. `clip` reads its bounds from the uniform's `clipMin` and `clipMax`.
 */
export function activationFunction(activation: Activation, isVector: boolean): string {
  switch (activation) {
    case "clip":
      return returning(
        passingNan("clamp(x, Value(problem.clipMin), Value(problem.clipMax))", isVector),
      );
    case "hardSwish":
      return returning("x * saturate(x / 6 + 0.5)");
    default:
      return productActivation(activation, isVector);
  }
}

/** The same for a GEMM, whose bundle then carries no others. */
export function productActivation(activation: ProductActivation, isVector: boolean): string {
  // WGSL may give anything for an exponential that overflows.
  const timesSigmoid = (of: string): string => returning(`x / (1 + exp(min(-${of}, Value(80))))`);
  switch (activation) {
    case "none":
      return "";
    case "relu":
      return returning(passingNan("max(x, Value())", isVector));
    case "gelu":
      return gelu(passingNan("max(x, Value()) - 0.5 * t / power", isVector));
    case "geluTanh":
      return timesSigmoid(`x * (${geluTanh.linear} + ${geluTanh.cubic} * x * x)`);
    case "silu":
      return timesSigmoid("x");
  }
}

function gelu(result: string): string {
  const [leading, ...lower] = normalTail.coefficients;
  return code`
    fn activate(x: Value) -> Value {
      let t = min(abs(x), Value(${normalTail.reach}));
      var power = Value(${leading});
      ${lower.map((coefficient) => `power = power * t + ${coefficient};`)}
      ${times(4, () => "power *= power;").join(" ")}
      return ${result};
    }`;
}
