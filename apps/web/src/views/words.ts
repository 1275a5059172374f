const counts = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });
const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export function formatCount(count: number): string {
  return counts.format(count);
}

export function formatTime(micros: number | null): string {
  if (micros === null) return "–";
  return micros < 1000
    ? `${threeDigits.format(micros)} µs`
    : `${threeDigits.format(micros / 1000)} ms`;
}

export function formatGain(gain: number | null): string {
  return gain === null ? "–" : `${gain.toFixed(2)}×`;
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** What the user has typed or chosen in the control that an event came from. */
export function entered({ target }: Event): string {
  return (target as HTMLInputElement).value;
}
