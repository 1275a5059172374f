import type { Field } from "../field.js";
import { defineSchema, type Schema } from "../schema.js";
import { type TensorType, writtenType } from "./tensor-type.js";

const modes = ["floor", "ceil", "linear", "cubic"] as const;

/**
 * Resamples a row-major x of shape [batch, height, width, inner] to `outH` × `outW`. Along each
 * axis, the result's coordinate i stands at `i × scale + shift` in x.
 */
export type ResizeProblem = {
  readonly op: "resize";
  readonly batch: number;
  readonly height: number;
  readonly width: number;
  readonly inner: number;
  readonly outH: number;
  readonly outW: number;
  readonly scaleH: number;
  readonly scaleW: number;
  readonly shiftH: number;
  readonly shiftW: number;
  readonly type: TensorType;
  /** `floor` and `ceil` take the nearest element on that side. */
  readonly mode: (typeof modes)[number];
  /** The coefficient of the cubic filter. */
  readonly cubicA: number;
  /** Whether taps outside x are dropped, and not moved to its edge. */
  readonly excludeOutside: boolean;
  /** Whether the filter widens by the scale, where that is above 1. */
  readonly antialias: boolean;
  /** Whether a result that stands outside x is `value`. */
  readonly extrapolate: boolean;
  readonly value: number;
};

const size: Field = { role: "parallel", default: 1 };
const off: Field = { role: "flag", default: false };

/** The schema of resizing. */
export const resizeSchema: Schema<ResizeProblem> = defineSchema<ResizeProblem>({
  op: "resize",
  fields: {
    batch: size,
    height: size,
    width: size,
    inner: size,
    outH: size,
    outW: size,
    scaleH: { role: "scalar", default: 1 },
    scaleW: { role: "scalar", default: 1 },
    shiftH: { role: "scalar", default: 0 },
    shiftW: { role: "scalar", default: 0 },
    type: writtenType,
    mode: { role: "flag", values: modes, default: "floor" },
    cubicA: { role: "scalar", default: -0.75 },
    excludeOutside: off,
    antialias: off,
    extrapolate: off,
    value: { role: "scalar", default: 0 },
  },
  check({ height, width, outH, outW, mode, type }) {
    if (height * width === 0 && outH * outW > 0) return "an empty image cannot be enlarged";
    const isNearest = mode === "floor" || mode === "ceil";
    return !isNearest && !type.includes("f") && `mode=${mode} needs a float type, not ${type}`;
  },
  flops: ({ batch, outH, outW, inner }) => batch * outH * outW * inner,
});
