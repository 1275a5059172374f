import { type Draft, defineSchema, type Schema } from "../schema.js";

const layouts = ["nchw", "nhwc"] as const;
const activations = ["none", "relu", "clip", "gelu", "geluTanh", "silu", "hardSwish"] as const;

/**
 * output = activation(input ∗ weights + bias + residual), a cross-correlation as in ONNX and
 * PyTorch. A convolution in one dimension has a height and a kernel of 1, and a `kernelWidth`.
 */
export type ConvProblem = {
  readonly op: "conv";
  readonly batch: number;
  /** The input's channels, height and width. */
  readonly channels: number;
  readonly height: number;
  readonly width: number;
  /** The output's channels. */
  readonly filters: number;
  /** `kernel`, `stride` and `dilation` are along the height, and the defaults along the width. */
  readonly kernel: number;
  readonly kernelWidth: number;
  readonly stride: number;
  readonly strideWidth: number;
  readonly dilation: number;
  readonly dilationWidth: number;
  /** The rows of zeros above the input, and the default for the other sides. */
  readonly pad: number;
  readonly padBottom: number;
  readonly padLeft: number;
  /** By default as `padLeft`. */
  readonly padRight: number;
  readonly groups: number;
  /** Whether it is the adjoint of a convolution. The padding is then cut from the output. */
  readonly transposed: boolean;
  /** The rows and columns that a transposed convolution adds at the end of its output. */
  readonly outputPad: number;
  readonly outputPadWidth: number;
  readonly type: "f32" | "tf32" | "f16" | "bf16";
  /** The input's order of axes, and the default for the output and the weights. */
  readonly layout: (typeof layouts)[number];
  /** Also that of the residual. */
  readonly outputLayout: (typeof layouts)[number];
  /**
   * `nchw` is [filters, channels / groups, kernel, kernelWidth], or if transposed [channels,
   * filters / groups, kernel, kernelWidth]. `nhwc` has that second axis last. `packed` is
   * [⌈filters / 8⌉, kernel, kernelWidth, channels / groups, 8] in both cases.
   */
  readonly weightLayout: (typeof layouts)[number] | "packed";
  /** Whether a number for each filter is added. */
  readonly bias: boolean;
  /** Whether a tensor of the output's shape is added. */
  readonly residual: boolean;
  readonly activation: (typeof activations)[number];
  /** The bounds of the activation `clip`. */
  readonly clipMin: number;
  readonly clipMax: number;
};

const flag = { role: "flag", default: false } as const;
const one = { role: "setting", least: 1, default: 1 } as const;

/** The schema of convolutions. */
export const convSchema: Schema<ConvProblem> = defineSchema<ConvProblem>({
  op: "conv",
  fields: {
    batch: { role: "parallel", outer: true, basic: true, default: 1 },
    channels: { role: "reduced", least: 1 },
    height: { role: "parallel", least: 1 },
    width: { role: "parallel", least: 1 },
    filters: { role: "parallel", least: 1 },
    kernel: one,
    kernelWidth: { role: "setting", least: 1, derived: "kernel" },
    stride: one,
    strideWidth: { role: "setting", least: 1, derived: "stride" },
    dilation: one,
    dilationWidth: { role: "setting", least: 1, derived: "dilation" },
    pad: { role: "setting", default: 0 },
    padBottom: { role: "setting", derived: "pad" },
    padLeft: { role: "setting", derived: "pad" },
    padRight: { role: "setting", derived: "padLeft" },
    groups: one,
    transposed: flag,
    outputPad: { role: "setting", default: 0 },
    outputPadWidth: { role: "setting", derived: "outputPad" },
    type: { role: "type", basic: true, values: ["f32", "tf32", "f16", "bf16"], default: "f32" },
    layout: { role: "flag", values: layouts, default: "nchw" },
    outputLayout: { role: "flag", values: layouts, derived: "layout" },
    weightLayout: { role: "flag", values: [...layouts, "packed"], derived: "layout" },
    bias: flag,
    residual: flag,
    activation: { role: "flag", values: activations, default: "none" },
    clipMin: { role: "scalar", default: 0 },
    clipMax: { role: "scalar", default: 6 },
  },
  operands: ["input", "weights", "output", "bias", "residual"],
  check,
  change(problem, changes) {
    const fields: Draft = { ...convSchema.essentials(problem), ...changes };
    const { channels, filters, groups } = problem;
    // A depthwise convolution stays one.
    const count = changes.channels ?? changes.filters;
    const isDepthwise = groups > 1 && channels === groups && filters === groups;
    if (isDepthwise && count !== undefined && changes.groups === undefined) {
      Object.assign(fields, { channels: count, filters: count, groups: count });
    }
    return convSchema.make(fields);
  },
  flops(problem) {
    const { batch, channels, height, width, filters, kernel, kernelWidth, groups } = problem;
    const [rows, columns] = problem.transposed ? [height, width] : convOutputSize(problem);
    return (2 * batch * rows * columns * filters * channels * kernel * kernelWidth) / groups;
  },
});

/**
 * The height and width of a convolution's output.
 *
 * @param problem - The convolution.
 * @example
 * ```js
 * import { convOutputSize, convSchema } from "@kernelpick/problem-key";
 *
 * const sizes = { channels: 3, height: 224, width: 224, filters: 64 };
 * const problem = convSchema.make({ ...sizes, kernel: 7, stride: 2, pad: 3 });
 * console.log(convOutputSize(problem)); // → [ 112, 112 ]
 * ```
 */
export function convOutputSize(problem: ConvProblem): [height: number, width: number] {
  const { height, kernel, stride, dilation, pad, padBottom, outputPad, transposed } = problem;
  const { width, kernelWidth, strideWidth, dilationWidth, padLeft, padRight } = problem;
  const along = (
    extent: number,
    reach: number,
    step: number,
    pads: number,
    more: number,
  ): number =>
    transposed
      ? (extent - 1) * step + reach + 1 - pads + more
      : Math.floor((extent + pads - reach - 1) / step) + 1;
  return [
    along(height, (kernel - 1) * dilation, stride, pad + padBottom, outputPad),
    along(
      width,
      (kernelWidth - 1) * dilationWidth,
      strideWidth,
      padLeft + padRight,
      problem.outputPadWidth,
    ),
  ];
}

function check(problem: ConvProblem): string | false {
  const { channels, filters, groups, transposed, activation, clipMin, clipMax } = problem;
  if (channels % groups !== 0 || filters % groups !== 0) {
    return `groups=${groups} must divide both channels=${channels} and filters=${filters}`;
  }
  if (!transposed && problem.outputPad + problem.outputPadWidth > 0) {
    return "outputPad needs transposed=true";
  }
  if (activation !== "clip" && (clipMin !== 0 || clipMax !== 6)) {
    return `clipMin and clipMax need activation=clip, not ${activation}`;
  }
  if (clipMin > clipMax) return `clipMin=${clipMin} is more than clipMax=${clipMax}`;
  const [height, width] = convOutputSize(problem);
  const cause = transposed
    ? "the padding cuts all of it"
    : "the kernel is larger than the padded input";
  return (
    Math.min(height, width) < 1 &&
    `the output would have no ${height < 1 ? "rows" : "columns"}: ${cause}`
  );
}
