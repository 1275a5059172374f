const counts = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });

export function formatCount(count: number): string {
  return counts.format(count);
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** What the user has typed or chosen in the control that an event came from. */
export function entered({ target }: Event): string {
  return (target as HTMLInputElement).value;
}
