import { type GridSampleProblem, gridSampleSchema } from "@kernelpick/problem-key";
import { times } from "../../source-text.js";
import { type PortableKernels, portableKernels } from "../../toolkit/portable/operation.js";
import { overPositions } from "../../toolkit/portable/positions.js";
import { type Edge, filterReach, filterWeight, inside } from "../../toolkit/portable/sampling.js";
import { load, store } from "../../toolkit/portable/storage.js";
import { apply, constant, ramp, select, type Value } from "../../toolkit/portable/value.js";
import type { Writer } from "../../toolkit/portable/writer.js";

type Signature = Pick<GridSampleProblem, "type" | "rank" | "mode" | "padding" | "alignCorners">;

/** In the order of a point's coordinates. */
export const extents = ["width", "height", "depth"] as const;
export const cubicA = -0.75;
/** Coordinates are cut off here, so that they fit in an i32. */
const farthest = 2 ** 30;

export function edgeOf({ padding, alignCorners }: Signature): Edge {
  if (padding !== "reflection") return "edge";
  return alignCorners ? "reflect" : "symmetric";
}

export const gridSampleKernels: PortableKernels<GridSampleProblem> = portableKernels<
  GridSampleProblem,
  Signature
>({
  schema: gridSampleSchema,
  signature: ({ type, rank, mode, padding, alignCorners }) => ({
    type,
    rank,
    mode,
    padding,
    alignCorners,
  }),
  tensors: ({ type }) => [
    { name: "x", type, length: "batch * channels * depth * height * width", access: "read" },
    { name: "grid", type, length: "batch * points * rank", access: "read" },
    { name: "y", type, length: "batch * channels * points", access: "write" },
  ],
  // Each lane reads elements of its own, so vectors only save arithmetic, of which a GPU has plenty.
  layouts: (_, lanes, isGpu): Record<string, Record<string, string>> =>
    lanes > 1 ? { vectors: isGpu ? {} : { along: "true" } } : {},
  outermost: "batch",
  write,
});

/** One of the elements along an axis that a result is made of. */
interface Tap {
  readonly coordinate: Value;
  readonly weight: Value;
  readonly isInside: Value | undefined;
}

function write(k: Writer, signature: Signature): void {
  const { type, rank } = signature;
  const [x, grid, y] = [k.buffer("x", type), k.buffer("grid", type), k.buffer("y", type)];
  const axes = [
    ["point", "points"],
    ["channel", "channels"],
    ["image", "batch"],
  ] as const;
  overPositions(k, { name: gridSampleSchema.op }, axes, ([channel, image], along) => {
    const plane = k.let("plane", image.times(k.size("channels")).plus(channel));
    along((point, lanes) => {
      const first = image.times(k.size("points")).plus(point).times(rank);
      const taps = extents.slice(0, rank).map((extent, axis) => {
        const normalised = load(k, grid, ramp(first.plus(axis), rank, lanes));
        return tapsOf(k, signature, normalised, k.size(extent));
      });
      const blend = (axis: number, outside: Value): Value => {
        const [along, extent] = [taps[axis], extents[axis]];
        if (!along || !extent) return load(k, x, outside);
        const parts = along.map(({ coordinate, weight, isInside }) => {
          const value = blend(
            axis - 1,
            k.let("source", outside.times(k.size(extent)).plus(coordinate)),
          );
          return (isInside ? select(isInside, value, 0) : value).times(weight);
        });
        return k.let(
          "blended",
          parts.reduce((sum, part) => sum.plus(part)),
        );
      };
      store(k, y, plane.times(k.size("points")).plus(point), blend(rank - 1, plane));
    });
  });
}

function tapsOf(k: Writer, signature: Signature, normalised: Value, extent: Value): Tap[] {
  const { mode, padding, alignCorners } = signature;
  const shifted = normalised.plus(1);
  const doubled = alignCorners
    ? shifted.times(extent.minus(1).to("f32"))
    : shifted.times(extent.to("f32")).minus(1);
  const place = k.let("place", doubled.times(0.5).clamp(-farthest, farthest));
  const whole = k.let("whole", apply(mode === "nearest" ? "round" : "floor", place));
  const tapAt = (step: number, weight: Value): Tap => {
    const at = k.let("tap", whole.to("i32").plus(step));
    return {
      coordinate: k.let("coordinate", inside(k, edgeOf(signature), at, extent)),
      weight: k.let("weight", weight),
      isInside: padding === "zeros" ? k.let("isInside", at.within(extent)) : undefined,
    };
  };
  if (mode === "nearest") return [tapAt(0, constant(1))];
  const fraction = k.let("fraction", place.minus(whole));
  return times(2 * filterReach[mode], (tap) => {
    const step = tap + 1 - filterReach[mode];
    return tapAt(step, filterWeight(k, mode, fraction.plus(-step), constant(cubicA)));
  });
}
