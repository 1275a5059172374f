/** Figures as the page shows them. What was not measured is a dash. */
const dash = "–";

const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const counts = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });

export function formatCount(count: number): string {
  return counts.format(count);
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** In the largest of some units, each a thousand of the one before, that the value reaches. */
function scaled(value: number, units: readonly string[]): string {
  const reached = Math.floor(Math.log10(Number(value.toPrecision(3))) / 3);
  const step = Math.max(0, Math.min(units.length - 1, reached));
  return `${threeDigits.format(value / 1000 ** step)}${units[step]}`;
}

export function formatTime(micros: number): string {
  return scaled(micros, ["\u00a0µs", "\u00a0ms", "\u00a0s"]);
}

export function formatAmount(value: number, unit?: string): string {
  const prefixes = ["", "k", "M", "G", "T", "P", "E"];
  return scaled(value, unit ? prefixes.map((prefix) => `\u00a0${prefix}${unit}`) : prefixes);
}

/** For a column whose heading gives the unit. */
export function formatMicros(micros: number | null): string {
  return micros === null ? dash : micros.toFixed(micros < 10 ? 2 : micros < 1000 ? 1 : 0);
}

export function formatRatio(ratio: number | null): string {
  return ratio === null ? dash : `${ratio.toFixed(2)}×`;
}

export function formatShare(share: number | null, digits = 0): string {
  return share === null ? dash : `${(100 * share).toFixed(digits)}%`;
}

export function ratioOf(first: number | null, second: number | null): number | null {
  return first && second ? first / second : null;
}
