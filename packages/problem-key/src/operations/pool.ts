import type { Field } from "../field.js";
import { defineSchema, type Schema } from "../schema.js";
import { type TensorType, writtenType } from "./tensor-type.js";
import { type FieldsOf, signed } from "./views.js";

const kinds = ["max", "average", "argMax"] as const;

type Axis = "D" | "H" | "W";
type Windows<Along extends Axis> = {
  readonly [Name in `${"out" | "kernel" | "stride" | "dilation" | "pad" | "padEnd"}${Along}`]: number;
};

/**
 * One value for each window of a row-major x of shape [batch, depth, height, width, inner].
 * Channels count towards `batch` if they come first, and are `inner` if they come last. `argMax`
 * gives the i64 position in x of the window's first greatest value. A negative padding crops.
 */
export type PoolProblem = Windows<Axis> & {
  readonly op: "pool";
  readonly batch: number;
  readonly depth: number;
  readonly height: number;
  readonly width: number;
  readonly inner: number;
  readonly type: TensorType;
  readonly kind: (typeof kinds)[number];
  /** Whether an average counts the padding that its window covers. */
  readonly countPadding: boolean;
};

function windowFields<Along extends Axis>(axis: Along): FieldsOf<Windows<Along>> {
  const step: Field = { role: "setting", least: 1, default: 1 };
  const padding: Field = { role: "setting", ...signed };
  return {
    [`out${axis}`]: { role: "setting", default: 1 },
    [`kernel${axis}`]: step,
    [`stride${axis}`]: step,
    [`dilation${axis}`]: step,
    [`pad${axis}`]: padding,
    [`padEnd${axis}`]: padding,
  } as FieldsOf<Windows<Along>>;
}

const size: Field = { role: "parallel", default: 1 };

/** The schema of pooling. */
export const poolSchema: Schema<PoolProblem> = defineSchema<PoolProblem>({
  op: "pool",
  fields: {
    batch: size,
    depth: size,
    height: size,
    width: size,
    inner: size,
    ...windowFields("D"),
    ...windowFields("H"),
    ...windowFields("W"),
    type: writtenType,
    kind: { role: "flag", values: kinds, default: "max" },
    countPadding: { role: "flag", default: false },
  },
  flops: ({ batch, inner, outD, outH, outW, kernelD, kernelH, kernelW }) =>
    batch * inner * outD * outH * outW * kernelD * kernelH * kernelW,
});
