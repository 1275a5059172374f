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
