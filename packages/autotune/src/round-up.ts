/** The least multiple of `step` that is at least `value`. */
export function roundUp(value: number, step: number): number {
  return step * Math.ceil(value / step);
}
