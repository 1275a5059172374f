import { type PoolProblem, poolSchema } from "@kernelpick/problem-key";
import type { Configuration } from "../../kernel.js";
import { divide } from "../../toolkit/portable/arithmetic.js";
import {
  aligned,
  type PortableKernels,
  portableKernels,
} from "../../toolkit/portable/operation.js";
import { type Axis, overPositions } from "../../toolkit/portable/positions.js";
import { hasLanes, load, store } from "../../toolkit/portable/storage.js";
import { apply, ramp, type Value } from "../../toolkit/portable/value.js";
import type { Writer } from "../../toolkit/portable/writer.js";
import { Accumulator, reductionOf, resultType } from "../reduce/reductions.js";

type Signature = Pick<PoolProblem, "type" | "kind" | "countPadding">;

/** From the outside in. */
export const extents = { D: "depth", H: "height", W: "width" } as const;

export const poolKernels: PortableKernels<PoolProblem> = portableKernels<PoolProblem, Signature>({
  schema: poolSchema,
  signature: ({ type, kind, countPadding }) => ({ type, kind, countPadding }),
  tensors: (signature) => [
    {
      name: "x",
      type: signature.type,
      length: "batch * depth * height * width * inner",
      access: "read",
    },
    {
      name: "y",
      type: resultType(signature),
      length: "batch * outD * outH * outW * inner",
      access: "write",
    },
  ],
  layouts: ({ type }, lanes, isGpu) => ({
    axes: { HW: "depth == 1 and outD == 1 and kernelD == 1 and padD == 0", DHW: "true" },
    ...(lanes > 1 && {
      vectors: { across: hasLanes(isGpu, type) ? aligned(["inner"], lanes, isGpu) : "false" },
    }),
  }),
  outermost: "batch",
  // Some rows of one result are a pooling whose padding crops the rows before.
  parallelAxes: (problem) =>
    problem.batch * problem.outD > 1
      ? []
      : [
          {
            extent: problem.outH,
            slice: (start, outH) => ({
              problem: { ...problem, outH, padH: problem.padH - start * problem.strideH },
              offsets: { y: start * problem.outW * problem.inner },
            }),
          },
        ],
  write,
});

/** Where a window lies along one axis. Its taps from `first` up to `end` are inside x. */
interface Window {
  readonly axis: keyof typeof extents;
  readonly start: Value;
  readonly first: Value;
  readonly end: Value;
}

function write(k: Writer, parameters: Signature & Configuration): void {
  const { type, kind, countPadding } = parameters;
  const [x, y] = [k.buffer("x", type), k.buffer("y", resultType(parameters))];
  const reduction = reductionOf(k, { kind: kind === "average" ? "sum" : kind, type, last: false });
  const axes = [...String(parameters.axes)] as Window["axis"][];
  const outer = axes.map((axis): Axis => [`at${axis}`, `out${axis}`]).reverse();
  const inner = k.size("inner");

  overPositions(
    k,
    { name: poolSchema.op },
    [["within", "inner"], ...outer, ["image", "batch"]],
    (at, along) => {
      const [image, ...coordinates] = at.toReversed() as [Value, ...Value[]];
      const windows = axes.map((axis, index) => windowAt(k, axis, coordinates[index] as Value));
      const pixel = axes.reduce(
        (sum, axis, index) => sum.times(k.size(`out${axis}`)).plus(coordinates[index] as Value),
        image,
      );
      const count = kind === "average" && k.let("count", countTaps(k, windows, countPadding));
      along((within, lanes) => {
        const total = new Accumulator(k, reduction, lanes);
        overTaps(k, windows, image, (tapped) => {
          const index = k.let("source", tapped.times(inner).plus(within));
          total.add(reduction.of(load(k, x, index, lanes), ramp(index, 1, lanes)));
        });
        const result = reduction.result(total.state, inner);
        const mean = count && divide(k, result, count.to(result.type));
        store(k, y, pixel.times(inner).plus(within), mean || result);
      });
    },
  );
}

/** How many of a window's taps lie less than `distance` beyond its start. */
function tapsWithin(k: Writer, axis: string, distance: Value): Value {
  const dilation = k.size(`dilation${axis}`);
  const taps = apply("quotient", distance.max(0).plus(dilation).minus(1), dilation);
  return k.let("taps", taps).min(k.size(`kernel${axis}`));
}

function windowAt(k: Writer, axis: Window["axis"], coordinate: Value): Window {
  const start = k.let(
    `start${axis}`,
    coordinate.times(k.size(`stride${axis}`)).minus(k.size(`pad${axis}`)),
  );
  const first = k.let(`first${axis}`, tapsWithin(k, axis, start.negated()));
  const end = k.let(`end${axis}`, tapsWithin(k, axis, k.size(extents[axis]).minus(start)));
  return { axis, start, first, end };
}

/** A window may reach past the padding too, and that part never counts. */
function countTaps(k: Writer, windows: readonly Window[], countPadding: boolean): Value {
  const counts = windows.map(({ axis, start, first, end }) => {
    if (!countPadding) return end.minus(first);
    return tapsWithin(
      k,
      axis,
      k
        .size(extents[axis])
        .plus(k.size(`padEnd${axis}`))
        .minus(start),
    );
  });
  return counts.reduce((product, count) => product.times(count));
}

/** Visits the pixel of x under each tap. `outside` counts those of the axes before. */
function overTaps(
  k: Writer,
  [window, ...inner]: readonly Window[],
  outside: Value,
  visit: (pixel: Value) => void,
): void {
  if (!window) {
    visit(outside);
    return;
  }
  const { axis, start, first, end } = window;
  k.loop(`tap${axis}`, { from: first, to: end }, (tap) => {
    const coordinate = start.plus(tap.times(k.size(`dilation${axis}`)));
    overTaps(
      k,
      inner,
      k.let(`pixel${axis}`, outside.times(k.size(extents[axis])).plus(coordinate)),
      visit,
    );
  });
}
