/** Cuts a problem into smaller ones, for a device whose kernels each run on one thread. */
import { type Problem, schemaOf } from "@kernelpick/problem-key";
import type { Family, ParallelAxis, Part } from "./family.js";

/** A part with less work than this takes about as long as handing it to a thread. */
const leastFlops = 2 ** 17;
const flopsPerByte = 4;
/** A later axis is taken only if it shortens the largest part by more than this. */
const preference = 1.15;

/**
 * At most `most` parts that together do what the problem does, or none if one is best.
 * @internal
 */
export function partition<Subject extends Problem>(
  family: Pick<Family<Subject>, "parallelAxes" | "work">,
  problem: Subject,
  most: number,
): Part<Subject>[] {
  const { flops, bytes } = family.work(problem);
  const wanted = Math.min(most, Math.floor(Math.max(flops, flopsPerByte * bytes) / leastFlops));
  let best: { axis: ParallelAxis<Subject>; length: number } | undefined;
  let largestShare = 1;
  for (const axis of wanted > 1 ? (family.parallelAxes?.(problem) ?? []) : []) {
    const { extent, granule = 1 } = axis;
    const length = granule * Math.ceil(extent / wanted / granule);
    if (!((preference * length) / extent < largestShare)) continue;
    [best, largestShare] = [{ axis, length }, length / extent];
  }
  if (!best) return [];
  const { axis, length } = best;
  return Array.from({ length: Math.ceil(axis.extent / length) }, (_, part) =>
    axis.slice(part * length, Math.min(length, axis.extent - part * length)),
  );
}

/** The axis of a size that is outermost in every operand which has it, all of them dense. */
export function outermostAxis<Subject extends Problem>(
  family: Pick<Family<Subject>, "name" | "sizes" | "schema" | "operands">,
  problem: Subject,
  size: string,
): ParallelAxis<Subject> {
  const withSize = (extent: number): Subject =>
    schemaOf(family).change(problem, { [size]: extent }) as Subject;
  return {
    extent: Number(problem[size]),
    slice(start, count) {
      const [one, two] = [family.operands(withSize(1)), family.operands(withSize(2))];
      const offsets = one.map(({ name, length }, at) => [
        name,
        start * ((two[at]?.length ?? length) - length),
      ]);
      return { problem: withSize(count), offsets: Object.fromEntries(offsets) };
    },
  };
}
