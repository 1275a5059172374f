/** Where attention's tensors lie in their buffers, as fields of its problems. */
import type { Field } from "../field.js";
import type { Formula } from "../formula.js";
import type { Draft } from "../schema.js";

/** `heads` is [batch, head, token, size], and `tokens` is [batch, token, head, size]. */
export const layouts = ["heads", "tokens", "packed"] as const;
export type Layout = (typeof layouts)[number];

const tensors = ["q", "k", "v", "o"] as const;
type Tensor = (typeof tensors)[number];

/** Where a tensor starts in its buffer, and the distances between its rows, all in elements. */
export type Placement =
  | `${Tensor}${"TokenStride" | "HeadStride" | "BatchStride" | "Offset"}`
  | `mask${"QueryStride" | "HeadStride" | "BatchStride" | "Offset"}`;

/** The fields that give a tensor's row, and the stride and extent of each further axis. */
interface Shape {
  readonly width: string;
  readonly axes: readonly (readonly [stride: Placement, extent: string])[];
}

const extents = {
  q: { width: "headSize", tokens: "queries", heads: "heads" },
  k: { width: "headSize", tokens: "keys", heads: "kvHeads" },
  v: { width: "valueSize", tokens: "keys", heads: "kvHeads" },
  o: { width: "valueSize", tokens: "queries", heads: "heads" },
} as const;

const maskShape: Shape = {
  width: "keys",
  axes: [
    ["maskQueryStride", "queries"],
    ["maskHeadStride", "heads"],
    ["maskBatchStride", "batch"],
  ],
};

const shapes: readonly Shape[] = [
  ...tensors.map(
    (name): Shape => ({
      width: extents[name].width,
      axes: [
        [`${name}TokenStride`, extents[name].tokens],
        [`${name}HeadStride`, extents[name].heads],
        [`${name}BatchStride`, "batch"],
      ],
    }),
  ),
  maskShape,
];

const packedStarts = {
  q: 0,
  k: ["*", "heads", "headSize"],
  v: ["*", ["+", "heads", "kvHeads"], "headSize"],
} as const;
const packedWidth: Formula = ["+", packedStarts.v, ["*", "kvHeads", "valueSize"]];

function tensorFields(name: Tensor): [Placement, Field][] {
  const { width, heads } = extents[name];
  const isCached = name === "k" || name === "v";
  const layout = isCached ? "kvLayout" : "layout";
  const room: Formula = isCached ? ["max", "keys", "capacity"] : "queries";
  const ifHeadsFirst = (then: Formula, otherwise: Formula): Field => ({
    role: "stride",
    derived: ["if", layout, "heads", then, otherwise],
  });
  const allHeads: Formula = ["*", heads, width];
  const line: Formula = name === "o" ? allHeads : ["if", layout, "packed", packedWidth, allHeads];
  const start: Formula = name === "o" ? 0 : ["if", layout, "packed", packedStarts[name], 0];
  const step = `${name}TokenStride` as const;
  return [
    [step, ifHeadsFirst(width, line)],
    [`${name}HeadStride`, ifHeadsFirst(["*", room, step], width)],
    [`${name}BatchStride`, ifHeadsFirst(["*", heads, `${name}HeadStride`], ["*", room, step])],
    [`${name}Offset`, { role: "stride", derived: start }],
  ];
}

export const placementFields: Record<Placement, Field> = {
  ...(Object.fromEntries(tensors.flatMap(tensorFields)) as Record<Placement, Field>),
  maskQueryStride: { role: "stride", derived: ["if", "mask", "none", 0, "keys"] },
  maskHeadStride: { role: "stride", default: 0 },
  maskBatchStride: { role: "stride", default: 0 },
  maskOffset: { role: "stride", default: 0 },
};

const sizeOf = (problem: Draft, field: string): number => problem[field] as number;

/**
 * Restates a problem's placement so that equal ones have equal keys: the layouts and the capacity
 * become those that its strides imply, and a stride that is never stepped over is forgotten.
 */
export function restatePlacement(problem: Draft): void {
  const [ofQueries, ofKeys] = [impliedLayout(problem, "q"), impliedLayout(problem, "k")];
  problem.layout = ofQueries ?? ofKeys ?? "heads";
  problem.kvLayout = ofKeys ?? problem.layout;
  problem.capacity = impliedCapacity(problem);
  const isEmpty = problem.keys === 0 || problem.queries === 0;
  for (const [index, { axes }] of shapes.entries()) {
    const isUnused = index === tensors.length && (problem.mask === "none" || isEmpty);
    for (const [stride, extent] of axes) {
      if (isUnused || sizeOf(problem, extent) <= 1) problem[stride] = undefined;
    }
  }
  if (problem.mask === "none") problem.maskOffset = undefined;
}

/** Nothing, where several layouts describe the tensor alike. */
function impliedLayout(problem: Draft, name: "q" | "k"): Layout | undefined {
  const size = (field: string): number => sizeOf(problem, field);
  const [tokens, heads] = [size(extents[name].tokens), size(extents[name].heads)];
  const packed =
    size("heads") * size("headSize") + size("kvHeads") * (size("headSize") + size("valueSize"));
  const step = size(`${name}TokenStride`);
  if (tokens > 1 && step === packed) return "packed";
  if (heads <= 1) return undefined;
  const headStride = size(`${name}HeadStride`);
  if (tokens <= 1) return headStride > size("headSize") ? "heads" : undefined;
  return headStride < step ? "tokens" : "heads";
}

function impliedCapacity(problem: Draft): number {
  const size = (field: string): number => sizeOf(problem, field);
  const isByHead = problem.kvLayout === "heads" && size("kvHeads") > 1;
  if (!isByHead && size("batch") <= 1) return 0;
  const step = size("keys") > 1 ? size("kTokenStride") : size("headSize");
  const room = size(isByHead ? "kHeadStride" : "kBatchStride") / step;
  return Number.isInteger(room) && room > size("keys") ? room : 0;
}

/** The axes that are stepped over, nearest first. Only the mask's may be broadcast. */
function steppedAxes(problem: Draft, shape: Shape): Shape["axes"] {
  return shape.axes
    .filter(
      ([stride, extent]) =>
        sizeOf(problem, extent) > 1 && (shape !== maskShape || problem[stride] !== 0),
    )
    .sort(([first], [second]) => sizeOf(problem, first) - sizeOf(problem, second));
}

/** Calls `mend` for each stride that makes rows overlap, with the least that would not. */
export function forEachOverlap(
  problem: Draft,
  mend: (stride: Placement, least: number) => void,
): void {
  for (const shape of shapes) {
    if (shape.axes.some(([, extent]) => problem[extent] === 0)) continue;
    let least = sizeOf(problem, shape.width);
    for (const [stride, extent] of steppedAxes(problem, shape)) {
      if (sizeOf(problem, stride) < least) mend(stride, least);
      least += (sizeOf(problem, extent) - 1) * sizeOf(problem, stride);
    }
  }
}
