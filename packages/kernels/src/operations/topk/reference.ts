/** Negative if `a` is the smaller. NaN is greater than every number, and the two zeros are equal. */
function compare(a: number, b: number): number {
  if (a < b) return -1;
  return a > b ? 1 : Number(Number.isNaN(a)) - Number(Number.isNaN(b));
}

/** Typed arrays sort quickly, and put NaN last. */
function kthBest(values: Float32Array, k: number, largest: boolean): number {
  return values.toSorted()[largest ? values.length - k : k - 1] as number;
}

/** The indices of all values that beat the cutoff, and of the first k that equal it. */
function reaching(line: Float32Array, cutoff: number, k: number, largest: boolean): number[] {
  const direction = largest ? 1 : -1;
  const indices: number[] = [];
  for (let index = 0, ties = 0; index < line.length; index++) {
    const order = direction * compare(line[index] as number, cutoff);
    if (order > 0 || (order === 0 && ties++ < k)) indices.push(index);
  }
  return indices;
}

/** The indices of a line's best k values, best first. Of equal values the earlier is the better. */
export function referenceTopk(line: Float32Array, k: number, largest: boolean): number[] {
  if (k === 0) return [];
  // The k-th best of a sample is no better than the line's, and leaves little of it to sort.
  const step = Math.floor(Math.sqrt(line.length / k));
  const sample = new Float32Array(Math.floor(line.length / step)).map(
    (_, index) => line[index * step] as number,
  );
  const candidates = reaching(line, kthBest(sample, k, largest), k, largest);
  const values = new Float32Array(candidates.map((index) => line[index] as number));
  const direction = largest ? -1 : 1;
  return reaching(values, kthBest(values, k, largest), k, largest)
    .sort((a, b) => direction * compare(values[a] as number, values[b] as number) || a - b)
    .slice(0, k)
    .map((place) => candidates[place] as number);
}
