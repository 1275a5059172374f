import { type Problem, ProblemError, type Schema } from "@kernelpick/problem-key";
import { type DescribedTable, hasRole, type TimingRow } from "./timing-table.js";

/** That a size changes; that it is then taken from any row; or else from a row where it is near. */
const odds = { changed: 0.6, borrowed: 0.1, seen: 0.5 };

/** The share of draws that are expected problems, given so many of them; and of the rest, recombined. */
const draws = { expected: 0.8, among: 2000, recombined: 0.5 };

const primes = [2, 3, 5, 7, 11, 13];

function pick<Item>(items: readonly Item[], random: () => number): Item {
  return items[Math.floor(random() * items.length)] as Item;
}

/** A size within a factor of a few, and as well aligned as the original, so far as it can be. */
function nearby(size: number, random: () => number): number {
  const target = size * Math.exp(1.4 * (random() + random() + random() - 1.5));
  if (!Number.isInteger(size) || size <= 0) return target;
  let alignment = 1;
  while (alignment < 64 && size % (2 * alignment) === 0) alignment *= 2;
  if (alignment < 16) return (2 * Math.floor(target / alignment / 2) + 1) * alignment;
  while (alignment > 16 && alignment > target) alignment /= 2;
  return Math.max(1, Math.round(target / alignment)) * alignment;
}

/** Where the operation declares no schema, a stride that equalled a size goes on doing so. */
function resizeOwn(
  schema: Schema,
  problem: Problem,
  changes: Readonly<Record<string, number>>,
): Problem {
  const followers = Object.entries(problem).flatMap(([field, value]) => {
    const leader = Object.keys(changes).find((size) => problem[size] === value);
    return hasRole(schema, field, "stride") && leader && value !== 1
      ? [[field, changes[leader]]]
      : [];
  });
  return { ...problem, ...Object.fromEntries(followers), ...changes };
}

function resize(
  schema: Schema,
  problem: Problem,
  changes: Readonly<Record<string, number>>,
): Problem | undefined {
  if (schema.isOpen) return resizeOwn(schema, problem, changes);
  try {
    return schema.change(problem, changes);
  } catch (error) {
    if (error instanceof ProblemError) return undefined;
    throw error;
  }
}

/** A problem like the given one with other sizes: near its own, or taken from other rows. */
function varyProblem(
  problem: Problem,
  { schema, sizes, rows }: DescribedTable,
  random: () => number,
): Problem | undefined {
  // Sizes recur in real workloads, so some variations take one that was seen.
  const snap = (near: number, size: string): number => {
    const seen = Array.from({ length: 12 }, () => Number(pick(rows, random).problem[size]));
    const gap = (value: number): number => Math.max(value / near, near / value);
    return seen.reduce((best, value) => (gap(value) < gap(best) ? value : best));
  };
  const changes: Record<string, number> = {};
  for (const size of sizes) {
    if (random() > odds.changed) continue;
    const other = Number(pick(rows, random).problem[size]);
    // A size of 1 marks a case of its own, such as no batch, and so has no near neighbours.
    const borrows = random() < odds.borrowed || problem[size] === 1;
    const near = nearby(Number(problem[size]), random);
    changes[size] = borrows ? other : random() < odds.seen ? snap(near, size) : near;
  }
  return resize(schema, problem, changes);
}

/** A problem like the given one, each of whose sizes is near that of some row. */
function recombine(
  problem: Problem,
  table: DescribedTable,
  random: () => number,
): Problem | undefined {
  const changes = table.sizes.map((size) => {
    const seen = Number(pick(table.rows, random).problem[size]);
    return [size, seen === 1 ? seen : nearby(seen, random)];
  });
  return resize(table.schema, problem, Object.fromEntries(changes));
}

/** Up to `count` problems, each with the fields of one row and each size from another. */
export function crossings(table: DescribedTable, count: number): Problem[] {
  const { rows, sizes } = table;
  // Multiples of the roots of primes fall evenly, and out of step with each other.
  const rowAt = (draw: number, axis: number): Problem =>
    pick(rows, () => (draw * Math.sqrt(primes[axis % primes.length] as number)) % 1).problem;
  return Array.from({ length: Math.min(count, rows.length ** 2) }, (_, draw) => {
    const changes = sizes.map((size, axis) => [size, rowAt(draw, axis + 1)[size]]);
    return resize(table.schema, rowAt(draw, 0), Object.fromEntries(changes)) ?? [];
  }).flat();
}

/** A problem that the tree might be asked about, drawn with one row in mind. */
export function drawProblem(
  table: DescribedTable,
  row: number,
  random: () => number,
): Problem | undefined {
  const { expected = [], estimateMicros } = table;
  const { problem } = table.rows[row] as TimingRow;
  const expectedShare = Math.min(draws.expected, expected.length / draws.among);
  if (expectedShare > 0 && random() < expectedShare) return pick(expected, random);
  // Only estimates can judge a problem that is far from every row.
  const roams = estimateMicros && random() < draws.recombined;
  return (roams ? recombine : varyProblem)(problem, table, random);
}

/** Of a given row and a few drawn at random, finds the one whose sizes are nearest a problem's. */
export function nearRowFinder({
  sizes,
  rows,
}: DescribedTable): (problem: Problem, given: number, random: () => number) => number {
  const locate = (problem: Problem): number[] =>
    sizes.map((size) => Math.log(Number(problem[size])));
  const points = rows.map(({ problem }) => locate(problem));
  return (problem, given, random) => {
    const point = locate(problem);
    let nearest = { row: given, distance: Infinity };
    for (let draw = 0; draw < 60; draw++) {
      const row = draw === 0 ? given : Math.floor(random() * rows.length);
      const distance = point.reduce(
        (sum, value, axis) => sum + (value - (points[row]?.[axis] as number)) ** 2,
        0,
      );
      if (distance < nearest.distance) nearest = { row, distance };
    }
    return nearest.row;
  };
}
