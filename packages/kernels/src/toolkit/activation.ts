/** What the activations mean, apart from any language. */

/** `gelu` is the exact form, with erf. `clip` keeps a value between two bounds given at run time. */
export type Activation = "none" | "relu" | "clip" | "gelu" | "geluTanh" | "silu" | "hardSwish";

/** Those that a GEMM has. */
export type ProductActivation = Exclude<Activation, "clip" | "hardSwish">;

/** The bounds of `clip`, as numbers or as a language's expressions. */
export type Bounds<Value> = readonly [least: Value, most: Value];

/**
 * GELU in f32 without an exponential. The normal distribution's tail beyond t ≥ 0 is
 * ½ / (1 + d₁t + … + d₆t⁶)¹⁶ to within 1.5e-7 (Abramowitz and Stegun, 26.2.19), and
 * GELU(x) = max(x, 0) − |x| · tail(|x|).
 */
export const normalTail = {
  /** From d₆ down to the constant, for Horner's rule. */
  coefficients: [5.383e-6, 4.88906e-5, 3.80036e-5, 0.0032776263, 0.0211410061, 0.049867347, 1],
  /** Beyond this the tail is lost in rounding, and the power would soon overflow. */
  reach: 9,
} as const;

/** The tanh form of GELU is x · sigmoid(x · (linear + cubic · x²)), since 1 + tanh u = 2 sigmoid 2u. */
export const geluTanh = { linear: 1.5957691216057308, cubic: 0.07135481627260025 } as const;

/** Whether an activation's result is exact wherever its argument is. */
export function isExact(activation: Activation): boolean {
  return activation === "none" || activation === "relu" || activation === "clip";
}

/** The reference, in float64. */
export function activate(
  activation: Activation,
  x: number,
  [least, most]: Bounds<number> = [-Infinity, Infinity],
): number {
  switch (activation) {
    case "none":
      return x;
    case "relu":
      return Math.max(x, 0);
    case "clip":
      return Math.min(Math.max(x, least), most);
    case "gelu":
      return 0.5 * x * (1 + erf(x / Math.SQRT2));
    case "geluTanh":
      return 0.5 * x * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (x + 0.044715 * x ** 3)));
    case "silu":
      return x / (1 + Math.exp(-x));
    case "hardSwish":
      return x * Math.min(Math.max(x / 6 + 0.5, 0), 1);
  }
}

/** By the series whose terms all have one sign, so nothing cancels. Past 6, erf rounds to 1. */
export function erf(x: number): number {
  if (!(Math.abs(x) <= 6)) return Math.sign(x);
  let sum = 0;
  for (let term = x, index = 1; sum + term !== sum; index++) {
    sum += term;
    term *= (2 * x * x) / (2 * index + 1);
  }
  return (2 / Math.sqrt(Math.PI)) * Math.exp(-x * x) * sum;
}
