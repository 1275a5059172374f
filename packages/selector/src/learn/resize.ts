// The one way of making a problem like another, for the learner's variations and the tuner's samples.
import { type Problem, ProblemError, type Schema } from "@kernelpick/problem-key";
import { hasRole } from "./timing-table.js";

/** @internal One of some items, at random. */
export function pick<Item>(items: readonly Item[], random: () => number): Item | undefined {
  return items[Math.floor(random() * items.length)];
}

/** @internal A factor about `octaves` from 1, and at most three times as far. */
export function nearbyFactor(random: () => number, octaves: number): number {
  // The sum of three draws is bell-shaped, and 1.4 makes its deviation one octave.
  return Math.exp(1.4 * octaves * (random() + random() + random() - 1.5));
}

/**
 * @internal A size about `octaves` from the given one, and at most three times as far. It is as well
 * aligned as the original, so far as it can be.
 */
export function nearbySize(size: number, random: () => number, octaves: number = 1): number {
  const target = size * nearbyFactor(random, octaves);
  if (!Number.isInteger(size) || size <= 0) return target;
  let alignment = 1;
  while (alignment < 64 && size % (2 * alignment) === 0) alignment *= 2;
  if (alignment < 16) return (2 * Math.floor(target / alignment / 2) + 1) * alignment;
  while (alignment > 16 && alignment > target) alignment /= 2;
  return Math.max(1, Math.round(target / alignment)) * alignment;
}

/**
 * @internal The problem with each of some sizes drawn anew, or kept where `draw` gives nothing.
 * Sizes drawn one by one need not go together, as when k comes out above n; then there is none.
 */
export function varySizes(
  schema: Schema,
  problem: Problem,
  sizes: readonly string[],
  draw: (size: string, axis: number) => number | undefined,
): Problem | undefined {
  const changes: Record<string, number> = {};
  for (const [axis, size] of sizes.entries()) {
    const value = draw(size, axis);
    if (value !== undefined) changes[size] = value;
  }
  if (schema.isOpen) return { ...problem, ...followers(schema, problem, changes), ...changes };
  try {
    return schema.change(problem, changes);
  } catch (error) {
    if (error instanceof ProblemError) return undefined;
    throw error;
  }
}

/** Where no defaults are declared, a stride that equalled a size goes on doing so. */
function followers(
  schema: Schema,
  problem: Problem,
  changes: Readonly<Record<string, number>>,
): Record<string, number> {
  const entries = Object.entries(problem).flatMap(([field, value]) => {
    const leader = Object.keys(changes).find((size) => problem[size] === value);
    const follows = leader && value !== 1 && hasRole(schema, field, "stride");
    return follows ? [[field, changes[leader]]] : [];
  });
  return Object.fromEntries(entries);
}

/** @internal The problem with odd sizes, which only the most general kernels can run. */
export function misaligned(
  schema: Schema,
  problem: Problem,
  sizes: readonly string[],
): Problem | undefined {
  return varySizes(schema, problem, sizes, (size) =>
    schema.fields[size]?.outer ? undefined : 2 * Math.floor(Number(problem[size]) / 2) + 1,
  );
}
