import { type ResizeProblem, resizeSchema } from "@kernelpick/problem-key";
import type { Configuration } from "../../kernel.js";
import { times } from "../../source-text.js";
import {
  aligned,
  type PortableKernels,
  portableKernels,
} from "../../toolkit/portable/operation.js";
import { overPositions } from "../../toolkit/portable/positions.js";
import { filterReach, filterWeight, inside } from "../../toolkit/portable/sampling.js";
import { hasLanes, load, store } from "../../toolkit/portable/storage.js";
import {
  apply,
  constant,
  integer,
  ramp,
  select,
  type Value,
} from "../../toolkit/portable/value.js";
import type { Writer } from "../../toolkit/portable/writer.js";

type Signature = Pick<
  ResizeProblem,
  "type" | "mode" | "excludeOutside" | "antialias" | "extrapolate"
>;

/** A coordinate this near to a whole number is that number, whichever way its scale was rounded. */
export const nearlyWhole = 2e-5;

export const resizeKernels: PortableKernels<ResizeProblem> = portableKernels<
  ResizeProblem,
  Signature
>({
  schema: resizeSchema,
  signature: ({ type, mode, excludeOutside, antialias, extrapolate }) => ({
    type,
    mode,
    excludeOutside,
    antialias,
    extrapolate,
  }),
  tensors: ({ type }) => [
    { name: "x", type, length: "batch * height * width * inner", access: "read" },
    { name: "y", type, length: "batch * outH * outW * inner", access: "write" },
  ],
  layouts({ type }, lanes, isGpu): Record<string, Record<string, string>> {
    if (lanes === 1) return {};
    const along = `inner == 1 and ${aligned(["outW"], lanes, isGpu)}`;
    const across = aligned(["inner"], lanes, isGpu);
    return { vectors: hasLanes(isGpu, type) ? { along, across } : {} };
  },
  outermost: "batch",
  parallelAxes: (problem) =>
    problem.batch > 1
      ? []
      : [
          {
            extent: problem.outH,
            slice: (start, outH) => ({
              problem: { ...problem, outH, shiftH: problem.shiftH + start * problem.scaleH },
              offsets: { y: start * problem.outW * problem.inner },
            }),
          },
        ],
  write,
});

/** The elements along one axis of x that a result is made of. */
interface Taps {
  /** Whether the result stands within x. */
  readonly isInside: Value;
  each(visit: (coordinate: Value, weight: Value) => void): void;
}

function write(k: Writer, parameters: Signature & Configuration): void {
  const [x, y] = [k.buffer("x", parameters.type), k.buffer("y", parameters.type)];
  const [name, rows] = [
    resizeSchema.op,
    [
      ["atH", "outH"],
      ["image", "batch"],
    ] as const,
  ];
  const pixelAt = (image: Value, h: Value, w: Value): Value =>
    image.times(k.size("outH")).plus(h).times(k.size("outW")).plus(w);
  if (parameters.vectors === "along") {
    overPositions(k, { name }, [["atW", "outW"], ...rows], ([h, image], along) => {
      const down = tapsOf(k, parameters, "H", h);
      along((w, lanes) => {
        const right = tapsOf(k, parameters, "W", ramp(w, 1, lanes));
        const read = (pixel: Value): Value => load(k, x, pixel);
        store(
          k,
          y,
          pixelAt(image, h, w),
          sample(k, parameters, { image, down, right, lanes }, read),
        );
      });
    });
    return;
  }
  const inner = k.size("inner");
  overPositions(
    k,
    { name },
    [["within", "inner"], ["atW", "outW"], ...rows],
    ([w, h, image], along) => {
      const [down, right] = [tapsOf(k, parameters, "H", h), tapsOf(k, parameters, "W", w)];
      along((within, lanes) => {
        const indexOf = (pixel: Value): Value => pixel.times(inner).plus(within);
        const read = (pixel: Value): Value => load(k, x, indexOf(pixel), lanes);
        store(
          k,
          y,
          indexOf(pixelAt(image, h, w)),
          sample(k, parameters, { image, down, right, lanes }, read),
        );
      });
    },
  );
}

function sample(
  k: Writer,
  { mode, excludeOutside, antialias, extrapolate }: Signature,
  { image, down, right, lanes }: { image: Value; down: Taps; right: Taps; lanes: number },
  read: (pixel: Value) => Value,
): Value {
  const eachTap = (visit: (value: Value, weight: Value) => void): void =>
    down.each((h, above) => {
      const row = k.let("row", image.times(k.size("height")).plus(h).times(k.size("width")));
      right.each((w, beside) => visit(read(row.plus(w)), above.times(beside)));
    });
  let result = constant(0);
  if (mode === "floor" || mode === "ceil") {
    eachTap((value) => {
      result = value;
    });
  } else {
    const sum = k.variable("sum", result.splat(lanes));
    const weights = (excludeOutside || antialias) && k.variable("weights", result.splat(lanes));
    eachTap((value, weight) => {
      k.assign(sum, sum.plus(value.times(weight)));
      if (weights) k.assign(weights, weights.plus(weight));
    });
    result = weights ? sum.over(weights) : sum;
  }
  if (!extrapolate) return result;
  return select(down.isInside.and(right.isInside), result, k.real("value").to(result.type));
}

/**
 * Where a result stands in x, as a whole number and a small rest. The scale comes in two parts, the
 * first so short that its product is exact, since one f32 would blur the coordinates of a large image.
 */
function sourceOf(k: Writer, axis: string, coordinate: Value): { whole: Value; rest: Value } {
  const [scale, shift] = [`scale${axis}`, `shift${axis}`];
  const short = `floor(${scale} * 256 + 0.5) / 256`;
  const at = k.let(`place${axis}`, coordinate.to("f32"));
  const product = k.let(`product${axis}`, at.times(k.real(`${scale}High`, short)));
  const floor = k.let(`floor${axis}`, apply("floor", product));
  const small = at.times(k.real(`${scale}Low`, `${scale} - ${short}`));
  const rest = product
    .minus(floor)
    .plus(small)
    .plus(k.real(`${shift}Low`, `${shift} % 1`));
  return {
    whole: k.let(`whole${axis}`, floor.to("i32").plus(k.size(`${shift}High`, `floor(${shift})`))),
    rest: k.let(`rest${axis}`, rest),
  };
}

function tapsOf(k: Writer, signature: Signature, axis: "H" | "W", coordinate: Value): Taps {
  const { mode, excludeOutside, antialias } = signature;
  const extent = k.size(axis === "H" ? "height" : "width");
  const { whole, rest } = sourceOf(k, axis, coordinate);
  const below = whole.plus(apply("floor", rest.plus(nearlyWhole)).to("i32"));
  const above = whole.plus(apply("ceil", rest.minus(nearlyWhole)).to("i32"));
  const isInside = below.atLeast(0).and(above.below(extent));
  const clamped = (at: Value): Value => k.let(`source${axis}`, inside(k, "edge", at, extent));
  if (mode === "floor" || mode === "ceil") {
    const nearest = clamped(k.let(`nearest${axis}`, mode === "floor" ? below : above));
    return { isInside, each: (visit) => visit(nearest, constant(1)) };
  }

  const base = k.let(`base${axis}`, below);
  const fraction = k.let(`fraction${axis}`, rest.minus(base.minus(whole).to("f32")));
  const widening = `max(1, scale${axis})`;
  const tapAt = (step: Value): readonly [coordinate: Value, weight: Value] => {
    const [at, offset] = [k.let(`tap${axis}`, base.plus(step)), fraction.minus(step.to("f32"))];
    const distance = antialias
      ? offset.times(k.real(`narrowing${axis}`, `1 / ${widening}`))
      : offset;
    const weight = filterWeight(k, mode, distance, k.real("cubicA"));
    return [
      clamped(at),
      k.let(`weight${axis}`, excludeOutside ? select(at.within(extent), weight, 0) : weight),
    ];
  };
  if (antialias) {
    const reach = k.size(`reach${axis}`, `ceil(${filterReach[mode]} * ${widening})`);
    const range = { from: integer(1).minus(reach), to: reach.plus(1) };
    return {
      isInside,
      each: (visit) => k.loop(`step${axis}`, range, (step) => visit(...tapAt(step))),
    };
  }
  const taps = times(2 * filterReach[mode], (tap) => tapAt(integer(tap + 1 - filterReach[mode])));
  return {
    isInside,
    each(visit) {
      for (const tap of taps) visit(...tap);
    },
  };
}
