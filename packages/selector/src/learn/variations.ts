import type { Problem } from "@kernelpick/problem-key";
import { nearbySize, pick, varySizes } from "./resize.js";
import type { DescribedTable, TimingRow } from "./timing-table.js";

/** That a size changes; that it is then taken from any row; or else from a row where it is near. */
const odds = { changed: 0.6, borrowed: 0.1, seen: 0.5 };

/** The share of draws that are expected problems, given so many of them; and of the rest, recombined. */
const draws = { expected: 0.8, among: { estimated: 200, timed: 2000 }, recombined: 0.5 };

const primes = [2, 3, 5, 7, 11, 13];

function sizeOfAnyRow({ rows }: DescribedTable, size: string, random: () => number): number {
  return Number(pick(rows, random)?.problem[size]);
}

/** A problem like the given one with other sizes: near its own, or taken from other rows. */
function varyProblem(
  problem: Problem,
  table: DescribedTable,
  random: () => number,
): Problem | undefined {
  // Sizes recur in real workloads, so some variations take one that was seen.
  const snap = (near: number, size: string): number => {
    const seen = Array.from({ length: 12 }, () => sizeOfAnyRow(table, size, random));
    const gap = (value: number): number => Math.max(value / near, near / value);
    return seen.reduce((best, value) => (gap(value) < gap(best) ? value : best));
  };
  return varySizes(table.schema, problem, table.sizes, (size) => {
    if (random() > odds.changed) return undefined;
    const other = sizeOfAnyRow(table, size, random);
    // A size of 1 marks a case of its own, such as no batch, and so has no near neighbours.
    const borrows = random() < odds.borrowed || problem[size] === 1;
    const near = nearbySize(Number(problem[size]), random);
    return borrows ? other : random() < odds.seen ? snap(near, size) : near;
  });
}

/** A problem like the given one, each of whose sizes is near that of some row. */
function recombine(
  problem: Problem,
  table: DescribedTable,
  random: () => number,
): Problem | undefined {
  return varySizes(table.schema, problem, table.sizes, (size) => {
    const seen = sizeOfAnyRow(table, size, random);
    return seen === 1 ? seen : nearbySize(seen, random);
  });
}

/** Up to `count` problems, each with the fields of one row and each size from another. */
export function crossings({ rows, schema, sizes }: DescribedTable, count: number): Problem[] {
  // Multiples of the roots of primes fall evenly, and out of step with each other.
  const rowAt = (draw: number, axis: number): Problem => {
    const place = (draw * Math.sqrt(primes[axis % primes.length] as number)) % 1;
    return (pick(rows, () => place) as TimingRow).problem;
  };
  return Array.from({ length: Math.min(count, rows.length ** 2) }, (_, draw) => {
    const sizeAt = (size: string, axis: number): number => Number(rowAt(draw, axis + 1)[size]);
    return varySizes(schema, rowAt(draw, 0), sizes, sizeAt) ?? [];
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
  const among = draws.among[estimateMicros ? "estimated" : "timed"];
  const expectedShare = Math.min(draws.expected, expected.length / among);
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
