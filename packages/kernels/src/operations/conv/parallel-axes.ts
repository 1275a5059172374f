import { type ConvProblem, convOutputSize } from "@kernelpick/problem-key";
import type { ParallelAxis, Part } from "../../family.js";

/** The rows of one image's output, each part with the rows of the input that it sees. */
export function rowAxes(problem: ConvProblem): ParallelAxis<ConvProblem>[] {
  const { batch, channels, height, width, filters, kernel, stride, dilation, pad, padBottom } =
    problem;
  const reach = (kernel - 1) * dilation;
  const liesByRows = batch === 1 && problem.layout === "nhwc" && problem.outputLayout === "nhwc";
  // A part that saw nothing but padding would have no input.
  if (!liesByRows || problem.transposed || Math.max(pad, padBottom) > reach) return [];
  const [extent, outputWidth] = convOutputSize(problem);
  const slice = (start: number, count: number): Part<ConvProblem> => {
    const [first, last] = [start * stride - pad, (start + count - 1) * stride - pad + reach];
    const [from, to] = [Math.max(0, first), Math.min(height - 1, last)];
    const output = start * outputWidth * filters;
    return {
      problem: { ...problem, height: to - from + 1, pad: from - first, padBottom: last - to },
      offsets: { input: from * width * channels, output, residual: output },
    };
  };
  return [{ extent, slice }];
}
