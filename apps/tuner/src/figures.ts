/** Figures as the tables print them. What was not measured is a dash. */
export function formatMicros(micros: number | null): string {
  return micros === null ? "-" : micros.toFixed(micros < 10 ? 2 : micros < 1000 ? 1 : 0);
}

/** How many times as fast `micros` is as `other`. */
export function formatSpeedup(other: number | null, micros: number | null): string {
  return other && micros ? `${(other / micros).toFixed(2)}×` : "-";
}

export function formatShare(part: number | null, whole: number | null = 1): string {
  return part !== null && whole ? `${((100 * part) / whole).toFixed(0)}%` : "-";
}

export function formatCount(count: number): string {
  return String(Number(count.toFixed(2)));
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
