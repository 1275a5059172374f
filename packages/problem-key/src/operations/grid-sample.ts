import type { Field } from "../field.js";
import { defineSchema, type Schema } from "../schema.js";

const modes = ["nearest", "linear", "cubic"] as const;
const paddings = ["zeros", "border", "reflection"] as const;
const types = ["f32", "f16", "bf16"] as const;

/**
 * Samples a row-major x of shape [batch, channels, depth, height, width] at the points of a grid of
 * shape [batch, points, rank], giving y of shape [batch, channels, points]. A point's coordinates
 * run from −1 to 1, and the one along the width comes first.
 */
export type GridSampleProblem = {
  readonly op: "gridSample";
  readonly batch: number;
  readonly channels: number;
  readonly depth: number;
  readonly height: number;
  readonly width: number;
  readonly points: number;
  readonly rank: number;
  readonly type: (typeof types)[number];
  readonly mode: (typeof modes)[number];
  readonly padding: (typeof paddings)[number];
  /** Whether ±1 are the centres of the corner elements, and not their outer edges. */
  readonly alignCorners: boolean;
};

const size: Field = { role: "parallel", default: 1 };
const side: Field = { ...size, least: 1 };

/** The schema of grid sampling. */
export const gridSampleSchema: Schema<GridSampleProblem> = defineSchema<GridSampleProblem>({
  op: "gridSample",
  fields: {
    batch: size,
    channels: size,
    depth: side,
    height: side,
    width: side,
    points: size,
    rank: { role: "setting", least: 2, default: 2 },
    type: { role: "type", values: types, default: "f32" },
    mode: { role: "flag", values: modes, default: "linear" },
    padding: { role: "flag", values: paddings, default: "zeros" },
    alignCorners: { role: "flag", default: false },
  },
  check: ({ rank, depth }) =>
    rank > 3 ? `rank must be 2 or 3, not ${rank}` : rank < 3 && depth > 1 && "a depth needs rank=3",
  flops: ({ batch, channels, points }) => batch * channels * points,
});
