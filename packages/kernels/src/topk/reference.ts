/** Negative if `a` is the smaller. NaN is greater than every number, and the two zeros are equal. */
function compare(a: number, b: number): number {
  if (a < b) return -1;
  return a > b ? 1 : Number(Number.isNaN(a)) - Number(Number.isNaN(b));
}

/** The indices of a line's best k values, best first. Of equal values the earlier is the better. */
export function referenceTopk(line: Float32Array, k: number, largest: boolean): number[] {
  if (k === 0) return [];
  const direction = largest ? -1 : 1;
  // Typed arrays sort quickly and put NaN last, which leaves few indices to sort by a callback.
  const cutoff = line.toSorted()[largest ? line.length - k : k - 1] as number;
  const better: number[] = [];
  const tied: number[] = [];
  for (let index = 0; index < line.length; index++) {
    const order = direction * compare(line[index] as number, cutoff);
    if (order < 0) better.push(index);
    else if (order === 0 && tied.length < k) tied.push(index);
  }
  better.sort((a, b) => direction * compare(line[a] as number, line[b] as number) || a - b);
  return better.concat(tied).slice(0, k);
}
