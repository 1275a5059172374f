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

/** The most ranges that a key's feature is cut into. A last wave can end within a percent of any size. */
export const keyBinCount = 256;

/** Samples' keys, binned. */
export interface BinnedKeys {
  readonly bins: readonly Uint8Array[];
  /** What a feature's values in this bin and the lower ones are at most. */
  thresholdOf(feature: number, bin: number): number;
  /** The features that may tell some choices apart. */
  featuresFor(contenders: readonly number[]): readonly number[];
}

export function binKeys(keys: readonly (readonly number[])[]): BinnedKeys {
  return binColumns(toColumns(keys));
}

export function binColumns(columns: readonly Float32Array[]): BinnedKeys {
  const thresholds = columns.map((values) => chooseThresholds(values, keyBinCount));
  const features = [...columns.keys()];
  return {
    bins: columns.map((values, at) => toBins(values, thresholds[at] ?? [])),
    thresholdOf: (feature, bin) => thresholds[feature]?.[bin] as number,
    featuresFor: () => features,
  };
}
