/** The `v128` locals that a function must declare to use {@link exp}. */
export const expLocals = ["expRest", "expPower"] as const;

/** Twice e^r for |r| ≤ ½ ln 2, from r⁵ down. The fit's relative error is under 1e-7. */
const series = [0.00829029782, 0.0418981319, 0.166676377, 0.49999148, 0.999999706, 1].map(
  (coefficient) => 2 * coefficient,
);
/** Adding this rounds to a whole number n, and leaves the exponent of 2ⁿ⁻¹ in the low bits. */
const rounder = 1.5 * 2 ** 23 + 126;
/** ln 2 in two parts, the first so short that its product with n is exact. */
const ln2 = { high: 0.693359375, low: Math.LN2 - 0.693359375 };

/**
 * An inline expression for e^x of the four f32 in `x`, which is evaluated once. It is within three
 * units in the last place, gives exactly 1 at 0 and exactly 0 below −87, and passes NaN on.
 */
export function exp(x: string): string {
  const [rest, power] = ["(local.get $expRest)", "(local.get $expPower)"];
  // pmin and pmax keep a NaN in their first operand.
  const bounded = `(f32x4.pmin (f32x4.pmax ${x} ${splat(-87.3)}) ${splat(89)})`;
  const whole = `(f32x4.sub ${power} ${splat(rounder)})`;
  const less = (from: string, part: number): string =>
    `(f32x4.sub ${from} (f32x4.mul ${whole} ${splat(part)}))`;
  const polynomial = series
    .map(splat)
    .reduce((sum, coefficient) => `(f32x4.add (f32x4.mul ${sum} ${rest})\n    ${coefficient})`);
  return `(block (result v128) ;; exp
  (local.set $expRest ${bounded})
  (local.set $expPower (f32x4.add (f32x4.mul ${rest} ${splat(Math.LOG2E)}) ${splat(rounder)}))
  (local.set $expRest ${less(less(rest, ln2.high), ln2.low)})
  (f32x4.mul (i32x4.shl ${power} (i32.const 23))
    ${polynomial}))`;
}

function splat(value: number): string {
  const text = Number(value.toPrecision(9));
  return `(v128.const f32x4 ${text} ${text} ${text} ${text})`;
}
