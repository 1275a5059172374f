import type { Configuration } from "../../kernel.js";

/** Parameters that are offered with one value each. */
export function fixed(configuration: Configuration): Record<string, Configuration[string][]> {
  return Object.fromEntries(Object.entries(configuration).map(([name, value]) => [name, [value]]));
}

/** Of ascending sizes, those up to the first that covers the extent. Larger ones only add padding. */
export function sizesCovering(extent: number, sizes: readonly number[]): number[] {
  return sizes.filter((_, index) => (sizes[index - 1] ?? -1) < extent);
}
