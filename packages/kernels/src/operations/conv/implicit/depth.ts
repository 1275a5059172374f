/**
 * The depth of an implicit GEMM runs over the taps and a group's channels, in the order that the
 * weights lie in. It leaves out the first and last taps where no pixel sees the input through them,
 * as happens with a wide dilation or a small image.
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
  return (
    kernel * kernelWidth === 1 ||
    weightLayout === "packed" ||
    (weightLayout === "nhwc" && !transposed)
  );
}

export function skipsTaps(signature: Signature): boolean {
  const { kernel, kernelWidth, transposed } = signature;
  return kernel * kernelWidth > 1 && !transposed && isChannelMinor(signature);
}

/** The derived sizes, with the product's `firstTap` and `k`. */
export function productSizes(signature: Signature): Record<string, Size> {
  const sizes = derivedSizes(signature);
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
  if (!skipsTaps(problem)) return product;
  const { height, kernel, stride, dilation, pad } = problem;
  const { width, kernelWidth, strideWidth, dilationWidth, padLeft } = problem;
  const [rows, columns] = convOutputSize(problem);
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
