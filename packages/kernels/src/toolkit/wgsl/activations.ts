import { code, times } from "../../source-text.js";
import { type Activation, geluTanh, normalTail } from "../activation.js";

/**
 * Defines `activate(x)` on the alias `Value`, an f32 or a vector of them, or nothing where there is
 * no activation. `clip` reads its bounds from the uniform's `clipMin` and `clipMax`.
 */
export function activationFunction(activation: Activation): string {
  const returning = (value: string): string =>
    `fn activate(x: Value) -> Value { return ${value}; }`;
  // WGSL may give anything for an exponential that overflows.
  const timesSigmoid = (of: string): string => returning(`x / (1 + exp(min(-${of}, Value(80))))`);
  switch (activation) {
    case "none":
      return "";
    case "relu":
      return returning("max(x, Value())");
    case "clip":
      return returning("clamp(x, Value(problem.clipMin), Value(problem.clipMax))");
    case "gelu":
      return gelu();
    case "geluTanh":
      return timesSigmoid(`x * (${geluTanh.linear} + ${geluTanh.cubic} * x * x)`);
    case "silu":
      return timesSigmoid("x");
    case "hardSwish":
      return returning("x * saturate(x / 6 + 0.5)");
  }
}

function gelu(): string {
  const [leading, ...lower] = normalTail.coefficients;
  return code`
    fn activate(x: Value) -> Value {
      let t = min(abs(x), Value(${normalTail.reach}));
      var power = Value(${leading});
      ${lower.map((coefficient) => `power = power * t + ${coefficient};`)}
      ${times(4, () => "power *= power;").join(" ")}
      return max(x, Value()) - 0.5 * t / power;
    }`;
}
