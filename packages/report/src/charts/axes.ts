/** A scale with its ticks, as vega-lite encodes a field. */
export interface Axis {
  readonly encoding: {
    readonly type: "quantitative";
    readonly scale: { type: "log" | "linear"; domain: [number, number]; nice: false };
    readonly axis: { title: string; values: number[]; labelExpr: string };
  };
  readonly domain: readonly [number, number];
  /** How far along the axis a value lies, from 0 to 1. */
  place(value: number): number;
}

type Format = (tick: number) => string;

const mostTicks = 6;
/** The share of an axis that is left free at each end, so that no dot sits on the edge. */
const margin = 0.04;

export function extentOf(values: readonly number[]): [number, number] {
  return [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
}

/** For positive values. Ticks are at powers of `base`, or at every few of them. */
export function logAxis(title: string, values: readonly number[], format: Format, base = 10): Axis {
  const log = (value: number): number => Math.log2(value) / Math.log2(base);
  const [least, most] = extentOf(values).map(log) as [number, number];
  // Less than two powers might hold no tick to read a value against.
  const spare = Math.max(margin * (most - least), (2 - (most - least)) / 2);
  const [low, high] = [least - spare, most + spare];
  const powers = multiplesWithin(low, high, Math.ceil((high - low) / mostTicks));
  const ticks = powers.map((power) => base ** power);
  return {
    ...axisOf("log", title, [base ** low, base ** high], ticks, format),
    place: (value) => (log(value) - low) / (high - low),
  };
}

export function linearAxis(title: string, values: readonly number[], format: Format): Axis {
  const [least, most] = extentOf(values);
  const span = Math.max(most - least, 0.1);
  const [low, high] = [least - margin * span, least + (1 + margin) * span];
  const unit = 10 ** Math.floor(Math.log10(span / mostTicks));
  const step = unit * ([1, 2, 5].find((size) => span / (size * unit) <= mostTicks) ?? 10);
  const ticks = multiplesWithin(low, high, step).map((tick) => Number(tick.toPrecision(12)));
  return {
    ...axisOf("linear", title, [low, high], ticks, format),
    place: (value) => (value - low) / (high - low),
  };
}

/** Linear while the ratios are near 1, and logarithmic once they spread. It always shows 1. */
export function ratioAxis(title: string, ratios: readonly number[]): Axis {
  const [least, most] = extentOf([1, ...ratios]);
  const format: Format = (tick) => `${Number(tick.toPrecision(3))}×`;
  return most > 4
    ? logAxis(title, [least, most], format, 2)
    : linearAxis(title, [least, most], format);
}

function multiplesWithin(low: number, high: number, step: number): number[] {
  const first = Math.ceil(low / step);
  const length = Math.floor(high / step) - first + 1;
  return Array.from({ length }, (_, index) => (first + index) * step + 0);
}

function axisOf(
  type: "log" | "linear",
  title: string,
  domain: [number, number],
  values: number[],
  format: Format,
): Omit<Axis, "place"> {
  const labelExpr = `${JSON.stringify(values.map(format))}[indexof([${values}], datum.value)]`;
  const scale = { type, domain, nice: false } as const;
  return { domain, encoding: { type: "quantitative", scale, axis: { title, values, labelExpr } } };
}
