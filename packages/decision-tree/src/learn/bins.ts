/** The shortest decimal that separates two float32 values, as near their middle as it can be. */
function between(low: number, high: number): number {
  // Sizes vary by factors, so their middle is the geometric one.
  const middle = low > 0 ? Math.sqrt(low * high) : (low + high) / 2;
  for (let digits = 2; digits <= 9; digits++) {
    const rounded = Number(middle.toPrecision(digits));
    if (Math.fround(rounded) >= low && Math.fround(rounded) < high) return rounded;
  }
  return low;
}

/** Rising thresholds that cut a feature's values into at most `binCount` ranges of about equal count. */
export function chooseThresholds(values: Float32Array, binCount: number): number[] {
  const stride = Math.ceil(values.length / 4096);
  const sorted = values.filter((value, at) => at % stride === 0 && Number.isFinite(value)).sort();
  const steps: number[] = [];
  for (let at = 1; at < sorted.length; at++) if (sorted[at] !== sorted[at - 1]) steps.push(at);
  const quantile = (at: number): number => Math.floor((at * (binCount - 1)) / sorted.length);
  return steps
    .filter(
      (at, index) => steps.length < binCount || quantile(at) !== quantile(steps[index - 1] ?? 0),
    )
    .map((at) => between(sorted[at - 1] as number, sorted[at] as number));
}

/** For each value, how many thresholds it is above. NaN is above all, as it is in a tree. */
export function toBins(values: Float32Array, thresholds: readonly number[]): Uint8Array {
  const bounds = Float32Array.from(thresholds);
  const bins = new Uint8Array(values.length);
  for (let at = 0; at < values.length; at++) {
    let low = 0;
    let high = bounds.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((values[at] as number) <= (bounds[middle] as number)) high = middle;
      else low = middle + 1;
    }
    bins[at] = low;
  }
  return bins;
}

/** Rows of features as one array per feature. */
export function toColumns(rows: readonly (readonly number[])[]): Float32Array[] {
  return (rows[0] ?? []).map((_, feature) => {
    const column = new Float32Array(rows.length);
    for (let at = 0; at < rows.length; at++) column[at] = rows[at]?.[feature] as number;
    return column;
  });
}
