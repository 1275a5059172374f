export function times<Item>(length: number, make: (index: number) => Item): Item[] {
  return Array.from({ length }, (_, index) => make(index));
}

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

export function geomean(values: readonly number[]): number {
  return Math.exp(mean(values.map(Math.log)));
}

/** The value that `share` of the others lie below; NaN if there are none. */
export function quantile(values: readonly number[], share: number): number {
  const rank = Math.min(values.length - 1, Math.floor(share * values.length));
  return values.toSorted((first, second) => first - second)[rank] ?? Number.NaN;
}

export function median(values: readonly number[]): number {
  return quantile(values, 0.5);
}

/** Rounds to some significant digits. */
export function rounded(value: number, digits = 3): number {
  return Number(value.toPrecision(digits));
}

/** Each field's median over some records, rounded. */
export function mediansOf<Fields extends Record<string, number>>(
  records: readonly Fields[],
  digits?: number,
): Fields {
  const medianOf = (name: string): number =>
    median(records.map((record) => record[name] as number));
  const entries = Object.keys(records[0] ?? {}).map((name) => [
    name,
    rounded(medianOf(name), digits),
  ]);
  return Object.fromEntries(entries);
}
