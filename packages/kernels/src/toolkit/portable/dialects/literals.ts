export const greatestFloat: number = 2 ** 128 - 2 ** 104;

/** The shortest text that reads back as this f32. */
export function floatText(value: number): string {
  if (Object.is(value, -0)) return "-0.0";
  // WGSL refuses a literal beyond the greatest f32, even one that would round to it.
  const readsBack = (read: number): boolean =>
    Math.fround(read) === value && Math.abs(read) <= greatestFloat;
  let digits = 1;
  while (!readsBack(Number(value.toPrecision(digits)))) digits++;
  const text = String(Number(value.toPrecision(digits)));
  return /[.e]/.test(text) ? text : `${text}.0`;
}

export function nonFiniteBits(value: number): string {
  return Number.isNaN(value) ? "0x7fc00000" : value > 0 ? "0x7f800000" : "0xff800000";
}

/** Masks read best in hexadecimal. */
export function integerText(value: number): string {
  const isMask =
    /^([137]?f{2,}|[1-9a-f]{1,3}0{2,})$/.test(value.toString(16)) &&
    (value > 1024 || value % 2 > 0);
  const whole = value >= 2 ** 63 ? 2n ** 63n - 1n : BigInt(value);
  return isMask ? `0x${whole.toString(16)}` : String(whole);
}
