import type { ConvProblem } from "@kernelpick/problem-key";
import { times } from "../../../source-text.js";
import type { Signature } from "../signature.js";

export type DirectSpecialised = Signature &
  Pick<ConvProblem, "strideWidth" | "dilationWidth"> & {
    /** The neighbouring filters in a vector. More than one need an output with its channels last. */
    readonly lanes: number;
    /** Each filter has a channel of its own. Otherwise the filters of a thread share a group. */
    readonly depthwise: boolean;
    readonly overlap: boolean;
  };

export type DirectTuned = {
  readonly threads: number;
  /** A thread computes so many vectors of filters, for so many neighbours in a row of the output. */
  readonly vectors: number;
  readonly pixels: number;
};

export type DirectParameters = DirectSpecialised & DirectTuned;

/** The taps along a row of the kernel are unrolled up to this many, so that pixels share their loads. */
const mostUnrolled = 7;

export function unrollsRow({ transposed, kernelWidth }: DirectSpecialised): boolean {
  return !transposed && kernelWidth <= mostUnrolled;
}

/** The columns of the input that a thread's pixels see, counted from the first. */
export function columnsSeen({
  pixels,
  kernelWidth,
  strideWidth,
  dilationWidth,
}: DirectParameters): number[] {
  const seen = times(pixels, (pixel) =>
    times(kernelWidth, (tap) => pixel * strideWidth + tap * dilationWidth),
  );
  return [...new Set(seen.flat())].sort((first, second) => first - second);
}
