import type { ElementType } from "@kernelpick/problem-key";
import { type Activation, geluTanh } from "../activation.js";

/** Defines `activate(value)` on a `Sum`. For `clip` it is `activate(value, least, most)`. */
export function activationFunction(activation: Activation, type: ElementType): string {
  const f = type === "f64" ? "" : "f";
  const timesSigmoid = (of: string): string => `value / (1 + exp${f}(-${of}))`;
  // Comparisons, unlike fmax and fmin, pass NaN on.
  const bodies: Record<Activation, string> = {
    none: "value",
    relu: "value < 0 ? 0 : value",
    clip: "value < least ? least : value > most ? most : value",
    gelu: `0.5${f} * value * (1 + erf${f}(value * ${f ? "0.70710678f" : Math.SQRT1_2}))`,
    geluTanh: timesSigmoid(
      `value * (${geluTanh.linear}${f} + ${geluTanh.cubic}${f} * value * value)`,
    ),
    silu: timesSigmoid("value"),
    hardSwish: `value * fmin${f}(fmax${f}(value * ${1 / 6}${f} + 0.5${f}, 0), 1)`,
  };
  const bounds = activation === "clip" ? ", Sum least, Sum most" : "";
  return `__device__ Sum activate(Sum value${bounds}) { return ${bodies[activation]}; }`;
}
