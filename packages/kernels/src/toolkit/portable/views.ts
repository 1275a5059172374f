/** Operands that are reached through an offset and a stride for each of the axes `n0`, `n1`, …. */
import type { Problem } from "@kernelpick/problem-key";
import { times } from "../../source-text.js";
import { aligned } from "./operation.js";
import type { Axis } from "./positions.js";
import type { Value } from "./value.js";
import type { Writer } from "./writer.js";

export function numberedAxes(rank: number): [Axis, ...Axis[]] {
  return [["at0", "n0"], ...times(rank - 1, (below): Axis => [`at${below + 1}`, `n${below + 1}`])];
}

/** A view's offset, plus each coordinate times its stride. They count axes from `firstAxis`. */
export function viewPosition(
  k: Writer,
  view: string,
  coordinates: readonly Value[],
  firstAxis: number,
): Value {
  return coordinates.reduceRight(
    (sum, coordinate, axis) => sum.plus(coordinate.times(k.size(`${view}${firstAxis + axis}`))),
    k.size(`${view}Offset`),
  );
}

/** A view's extents and strides, by their fields. An indexed view has one more axis. */
function axesOf(view: string, rank: number, isIndexed: boolean): (readonly [string, string])[] {
  const axes = times(rank, (axis) => [`n${axis}`, `${view}${axis}`] as const);
  return isIndexed ? [...axes, [`${view}Count`, `${view}Step`]] : axes;
}

/** An expression for the elements of a buffer up to the last that a view reaches. */
export function viewLength(view: string, rank: number, isIndexed: boolean): string {
  const axes = axesOf(view, rank, isIndexed);
  const reach = axes.map(([extent, stride]) => `(${extent} - 1) * max(0, ${stride})`).join(" + ");
  return `${view}Offset + ${reach} + 1 if ${axes.map(([extent]) => extent).join(" * ")} else 0`;
}

/** Why a view cannot be used, if its negative strides lead out of its buffer. */
export function refuseView(problem: Problem, view: string, isIndexed: boolean): string | undefined {
  let least = Number(problem[`${view}Offset`]);
  for (const [extent, stride] of axesOf(view, Number(problem.rank), isIndexed)) {
    if (problem[extent] === 0) return undefined;
    least += (Number(problem[extent]) - 1) * Math.min(0, Number(problem[stride]));
  }
  return least < 0 ? `"${view}" would start ${-least} elements before its buffer` : undefined;
}

/** The condition under which a vector of a view's row is one access. */
export function isDense(
  view: string,
  { rank, isIndexed }: { rank: number; isIndexed: boolean },
  lanes: number,
  isGpu: boolean,
): string {
  const outer = axesOf(view, rank, isIndexed).slice(1);
  const sizes = ["n0", `${view}Offset`, ...outer.map(([, stride]) => stride)];
  return `${view}0 == 1 and ${aligned(sizes, lanes, isGpu)}`;
}
