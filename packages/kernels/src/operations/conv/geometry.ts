/** Where a convolution's operands keep their elements, and the product that it amounts to. */
import { type ConvProblem, convOutputSize, type GemmProblem, gemm } from "@kernelpick/problem-key";
import type { Size } from "../../kernel.js";
import { isExact } from "../../toolkit/activation.js";

/** Packed weights keep this many filters side by side. */
export const packedFilters = 8;

/** The sizes that kernels derive from a problem's fields. m and n are those of one group's product. */
export function derivedSizes({
  transposed,
}: Pick<ConvProblem, "transposed">): Record<string, Size> {
  const along = (extent: string, suffix: string, pads: string): string => {
    const reach = `(kernel${suffix} - 1) * dilation${suffix}`;
    return transposed
      ? `(${extent} - 1) * stride${suffix} + ${reach} + 1 - (${pads}) + outputPad${suffix}`
      : `(${extent} + ${pads} - ${reach} - 1) // stride${suffix} + 1`;
  };
  return {
    outputHeight: along("height", "", "pad + padBottom"),
    outputWidth: along("width", "Width", "padLeft + padRight"),
    groupChannels: "channels // groups",
    m: "filters // groups",
    n: "batch * outputHeight * outputWidth",
    filterLength: "kernel * kernelWidth * groupChannels",
  };
}

/** The elements between neighbours along each axis of an input, an output or a residual. */
export function imageStrides(
  layout: ConvProblem["layout"],
  channels: number,
  [height, width]: readonly [number, number],
): Record<"channel" | "column" | "row" | "image", number> {
  const image = channels * height * width;
  return layout === "nhwc"
    ? { channel: 1, column: channels, row: width * channels, image }
    : { channel: height * width, column: 1, row: width, image };
}

/** Where each filter's weights start, and the elements between its taps and its group's channels. */
export interface WeightPlaces {
  start(filter: number): number;
  readonly tap: number;
  readonly channel: number;
}

export function weightPlaces(problem: ConvProblem): WeightPlaces {
  const { weightLayout, transposed, groups } = problem;
  const [channels, filters] = [problem.channels / groups, problem.filters / groups];
  const taps = problem.kernel * problem.kernelWidth;
  const k = taps * channels;
  if (weightLayout === "packed") {
    const start = (filter: number): number =>
      (filter - (filter % packedFilters)) * k + (filter % packedFilters);
    return { start, tap: packedFilters * channels, channel: packedFilters };
  }
  const isLast = weightLayout === "nhwc";
  if (!transposed)
    return {
      start: (filter) => filter * k,
      tap: isLast ? channels : 1,
      channel: isLast ? 1 : taps,
    };
  return {
    start: (filter) => (filter - (filter % filters)) * k + (filter % filters) * (isLast ? 1 : taps),
    tap: isLast ? filters : 1,
    channel: filters * taps,
  };
}

const plainProduct = gemm({ m: 1, n: 1, k: 1 });

/**
 * The GEMM with the same arithmetic: a product for each group, of its filters by the windows that
 * the output's pixels see. Those overlap in the input, which its small `ldb` tells an estimate.
 * Its other strides mean nothing.
 */
export function productOf(problem: ConvProblem): GemmProblem {
  const { batch, height, width, groups, type, bias, residual } = problem;
  const [rows, columns] = convOutputSize(problem);
  const channels = problem.channels / groups;
  const [m, n, k] = [
    problem.filters / groups,
    batch * rows * columns,
    problem.kernel * problem.kernelWidth * channels,
  ];
  const ldb = Math.ceil((channels * height * width) / (rows * columns));
  return {
    ...plainProduct,
    m,
    n,
    k,
    batch: groups,
    type,
    typeA: type,
    typeC: type,
    ldb,
    beta: Number(residual),
    bias,
    activation: isExact(problem.activation) ? "none" : "gelu",
  };
}
