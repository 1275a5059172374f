import { maximum, minimum } from "@kernelpick/shape-inference";
import { realArithmetic } from "@kernelpick/shape-inference/stepwise";
import {
  type Extent,
  entry,
  exactQuotient,
  indices,
  isSame,
  product,
  subtract,
} from "../extents.js";
import { call } from "../graph/kernels.js";
import type { Value } from "../graph/value.js";
import { moveAxis, repeatEach } from "../graph/views.js";
import type { StepFields } from "../plan.js";
import { isFloat } from "../tensor-type.js";
import { type Lowerings, type Node, operator } from "./node.js";

const real =
  (operator: "+" | "-" | "*" | "/") =>
  (a: Extent, b: Extent): Extent =>
    realArithmetic(operator, "float64", a, b);
const [plus, minus, times, over] = [real("+"), real("-"), real("*"), real("/")];

/** One axis: its extents, the stated ratio of the new one to the old, and the part that is kept. */
interface Stretch {
  readonly from: Extent;
  readonly to: Extent;
  readonly ratio: Extent;
  readonly region: readonly [start: number, end: number];
}

/** Position i of the result stands at `i × scale + shift` in the source. */
type Line = readonly [scale: Extent, shift: Extent];

/** 0 where the result has a single position, and otherwise 1. */
const hasSeveral = ({ to }: Stretch): Extent => minimum(maximum(subtract(to, 1), 0), 1);

const isRounded = ({ from, to, ratio }: Stretch): boolean =>
  Math.abs(Number(from) * Number(ratio) - Number(to)) > 1e-3;

const halfPixel = ({ ratio }: Stretch): Line => [over(1, ratio), minus(over(0.5, ratio), 0.5)];

const lines: Readonly<Record<string, (stretch: Stretch) => Line>> = {
  half_pixel: halfPixel,
  asymmetric: ({ ratio }) => [over(1, ratio), 0],
  tf_half_pixel_for_nn: ({ ratio }) => [over(1, ratio), over(0.5, ratio)],
  pytorch_half_pixel(stretch) {
    const [scale, shift] = halfPixel(stretch);
    return [scale, times(shift, hasSeveral(stretch))];
  },
  half_pixel_symmetric(stretch) {
    const [scale, shift] = halfPixel(stretch);
    return [scale, plus(shift, over(minus(stretch.from, over(stretch.to, stretch.ratio)), 2))];
  },
  align_corners: ({ from, to }) => [over(subtract(from, 1), maximum(subtract(to, 1), 1)), 0],
  tf_crop_and_resize(stretch) {
    const [start, end] = stretch.region;
    const last = subtract(stretch.from, 1);
    const centring = times((end - start) / 2, subtract(1, hasSeveral(stretch)));
    return [
      over(times(end - start, last), maximum(subtract(stretch.to, 1), 1)),
      times(plus(start, centring), last),
    ];
  },
};

/** The kernel's mode, and what to add to a position before it is rounded that way. */
const roundings = {
  floor: ["floor", 0],
  ceil: ["ceil", 0],
  round_prefer_floor: ["ceil", -0.5],
  round_prefer_ceil: ["floor", 0.5],
} as const;

function stretches(node: Node): Stretch[] {
  const { context, attributes } = node;
  const source = context.shape(0);
  const axes = context.axes(attributes.integers("axes", indices(source.length)), source.length);
  const hasSizes = context.has(3) && context.values(3).length > 0;
  const given = context.values(hasSizes ? 3 : node.opset < 11 ? 1 : 2).map((value) => value ?? 1);
  const stated = given.map((value, at) =>
    hasSizes ? over(value, entry(source, entry(axes, at))) : value,
  );
  const common = node.choice(
    "keep_aspect_ratio_policy",
    { stretch: undefined, not_larger: minimum, not_smaller: maximum },
    "stretch",
  );
  const crops = attributes.get("coordinate_transformation_mode") === "tf_crop_and_resize";
  const region = crops ? node.numbers(1) : [];
  return source.map((from, axis) => {
    const [at, to] = [axes.indexOf(axis), node.extent(axis)];
    if (at < 0) return { from, to, ratio: 1, region: [0, 1] };
    const ratio =
      hasSizes && common ? common(...stated) : hasSizes && isSame(from, to) ? 1 : entry(stated, at);
    return { from, to, ratio, region: [region[at] ?? 0, region[at + axes.length] ?? 1] };
  });
}

/** Resizes an axis and the one after it. */
function resizePair(
  x: Value,
  axis: number,
  pair: readonly Line[],
  to: readonly Extent[],
  common: StepFields,
): Value {
  const along = (name: string, letter: string, at: number): StepFields => ({
    [name]: pair[at] ? entry(x.shape, axis + at) : 1,
    [`out${letter}`]: to[at] ?? 1,
    [`scale${letter}`]: pair[at]?.[0] ?? 1,
    [`shift${letter}`]: pair[at]?.[1] ?? 0,
  });
  const fields = {
    batch: product(x.shape.slice(0, axis)),
    ...along("height", "H", 0),
    ...along("width", "W", 1),
    inner: product(x.shape.slice(axis + pair.length)),
    type: x.type,
    ...common,
  };
  return call(
    "resize",
    fields,
    { x },
    { name: "y", type: x.type, shape: x.shape.toSpliced(axis, to.length, ...to) },
  );
}

function resized(node: Node): Value {
  const { attributes } = node;
  const isEarly = node.opset < 11;
  const line = node.choice(
    "coordinate_transformation_mode",
    lines,
    isEarly ? "asymmetric" : "half_pixel",
  );
  const filter = node.choice(
    "mode",
    { nearest: undefined, linear: "linear", cubic: "cubic" },
    "nearest",
  );
  const [rounding, nudge] = node.choice(
    "nearest_mode",
    roundings,
    isEarly ? "floor" : "round_prefer_floor",
  );
  if (filter && !isFloat(node.type())) node.refuse(`mode="${filter}" on integers`);
  const all = stretches(node);
  const changed = indices(all.length).filter((axis) => {
    const { from, to, ratio, region } = entry(all, axis);
    return !isSame(from, to) || ratio !== 1 || region[0] !== 0 || region[1] !== 1;
  });
  const repeats = all.map(({ from, to, ratio }) =>
    exactQuotient(to, from) === ratio ? ratio : undefined,
  );
  if (
    !filter &&
    line === lines.asymmetric &&
    rounding === "floor" &&
    nudge === 0 &&
    !repeats.includes(undefined)
  ) {
    return changed.reduce((x, axis) => repeatEach(x, axis, repeats[axis] ?? 1), node.input(0));
  }
  if (line === lines.align_corners && all.some(isRounded)) {
    node.refuse("align_corners and a fractional size, on which runtimes disagree");
  }
  // Before opset 11, the nearest position of a shrinking axis is the one above.
  const modeOf = (axis: number): string =>
    filter ?? (isEarly && Number(entry(all, axis).ratio) < 1 ? "ceil" : rounding);
  const common = {
    cubicA: attributes.number("cubic_coeff_a", -0.75),
    excludeOutside: attributes.flag("exclude_outside"),
    antialias: attributes.flag("antialias"),
    extrapolate: line === lines.tf_crop_and_resize,
    value: attributes.number("extrapolation_value", 0),
  };
  // Channels go last, as a convolution leaves them, unless they are resized themselves. A model's
  // output needs them first, and an image is cheaper to transpose before it is enlarged.
  const movesChannels = all.length > 2 && changed.every((axis) => axis > 1) && !node.isModelOutput;
  const skipped = movesChannels ? 1 : 0;
  let x = skipped ? moveAxis(node.input(0), 1, -1) : node.input(0);
  while (changed.length > 0) {
    const first = entry(changed, 0);
    const axes = changed.splice(
      0,
      changed[1] === first + 1 && modeOf(first + 1) === modeOf(first) ? 2 : 1,
    );
    const pair = axes
      .map((axis) => line(entry(all, axis)))
      .map(([scale, shift]): Line => [scale, filter ? shift : plus(shift, nudge)]);
    x = resizePair(
      x,
      first - skipped,
      pair,
      axes.map((axis) => node.extent(axis)),
      { ...common, mode: modeOf(first) },
    );
  }
  return skipped ? moveAxis(x, -1, 1) : x;
}

export const resizingLowerings: Lowerings = {
  Resize: operator(
    `antialias axes coordinate_transformation_mode cubic_coeff_a exclude_outside
     extrapolation_value keep_aspect_ratio_policy mode nearest_mode`,
    resized,
  ),
};
