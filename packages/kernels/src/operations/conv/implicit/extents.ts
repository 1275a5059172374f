/**
 * The products that an implicit GEMM computes: one for each group. The depth runs over the taps and
 * a group's channels. It leaves out the first and last taps where no pixel sees the input through
 * them, as happens with a wide dilation or a small image.
 *
 * In a transposed convolution, pixels that lie a stride apart see the input through the same few
 * taps. Each such phase of the output is a product of its own, which spares multiplying by zeros.
 */
import { type ConvProblem, convOutputSize, type GemmProblem } from "@kernelpick/problem-key";
import type { Size } from "../../../kernel.js";
import { derivedSizes, productOf } from "../geometry.js";
import type { Signature } from "../signature.js";

/** Whether a tap's channels are neighbours in depth. Otherwise a channel's taps are. */
export function isChannelMinor({
  weightLayout,
  transposed,
  kernel,
  kernelWidth,
}: Signature): boolean {
  return kernel * kernelWidth === 1 || weightLayout !== "nchw" || transposed;
}

/** The taps of a phase are evenly spaced neighbours unless an axis has both a stride and a dilation. */
export const hasPhases = "min(stride, dilation) == 1 and min(strideWidth, dilationWidth) == 1";

export function skipsTaps(signature: Signature): boolean {
  const { kernel, kernelWidth, transposed } = signature;
  return kernel * kernelWidth > 1 && !transposed && isChannelMinor(signature);
}

/** The derived sizes, with the number of `products` and their `k`. */
export function productSizes(signature: Signature): Record<string, Size> {
  const sizes = {
    ...derivedSizes(signature),
    pixels: "outputHeight * outputWidth",
    products: "groups",
  };
  if (signature.transposed) {
    return {
      ...sizes,
      phases: "stride * strideWidth",
      products: "groups * stride * strideWidth",
      phaseHeight: "ceil(outputHeight / stride)",
      phaseWidth: "ceil(outputWidth / strideWidth)",
      phaseTaps: "ceil(kernelWidth / strideWidth)",
      n: "batch * ceil(outputHeight / stride) * ceil(outputWidth / strideWidth)",
      k: "ceil(kernel / stride) * phaseTaps * groupChannels",
    };
  }
  if (!skipsTaps(signature)) return { ...sizes, firstTap: 0, k: "filterLength" };
  return {
    ...sizes,
    firstRow: "min(kernel - 1, max(0, ceil((pad - (outputHeight - 1) * stride) / dilation)))",
    lastRow: "min(kernel - 1, (height - 1 + pad) // dilation)",
    firstColumn:
      "min(kernelWidth - 1, max(0, ceil((padLeft - (outputWidth - 1) * strideWidth) / dilationWidth)))",
    lastColumn: "min(kernelWidth - 1, (width - 1 + padLeft) // dilationWidth)",
    firstTap: "firstRow * kernelWidth + firstColumn",
    k: "max(1, lastRow * kernelWidth + lastColumn + 1 - firstTap) * groupChannels",
  };
}

/** The product that is computed: {@link productSizes} in plain arithmetic, for estimates. */
export function trimmedProduct(problem: ConvProblem): GemmProblem {
  const product = productOf(problem);
  const { height, kernel, stride, dilation, pad } = problem;
  const { width, kernelWidth, strideWidth, dilationWidth, padLeft } = problem;
  const [rows, columns] = convOutputSize(problem);
  if (problem.transposed) {
    return Object.assign(product, {
      batch: problem.groups * stride * strideWidth,
      n: problem.batch * Math.ceil(rows / stride) * Math.ceil(columns / strideWidth),
      k:
        (Math.ceil(kernel / stride) * Math.ceil(kernelWidth / strideWidth) * problem.channels) /
        problem.groups,
    });
  }
  if (!skipsTaps(problem)) return product;
  const tapAt = (row: number, column: number): number =>
    Math.min(kernel - 1, Math.max(0, row)) * kernelWidth +
    Math.min(kernelWidth - 1, Math.max(0, column));
  const first = tapAt(
    Math.ceil((pad - (rows - 1) * stride) / dilation),
    Math.ceil((padLeft - (columns - 1) * strideWidth) / dilationWidth),
  );
  const last = tapAt(
    Math.floor((height - 1 + pad) / dilation),
    Math.floor((width - 1 + padLeft) / dilationWidth),
  );
  return Object.assign(product, {
    k: (Math.max(1, last + 1 - first) * problem.channels) / problem.groups,
  });
}
