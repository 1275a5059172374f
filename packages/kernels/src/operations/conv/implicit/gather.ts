/**
 * Implicit GEMM reads a convolution's operands as the factors of a product. Row `outer` of A is a
 * filter, column `outer` of B is a pixel of the output, and `depth` runs along k. The arithmetic
 * here reads the same in every language. It is unsigned, so that a place before the input's edge
 * wraps round and is past its end.
 */
import { packedFilters } from "../geometry.js";
import type { Signature } from "../signature.js";
import { isChannelMinor, skipsTaps } from "./depth.js";

/** Named values, each an expression that may use the ones before it. */
export type Steps = Readonly<Record<string, string>>;

/** How to find a factor's elements. Each line starts from `group` and `outer`. */
export interface Gather {
  /** What a row or column needs only once. It ends with the values named in `kept`. */
  readonly line: Steps;
  readonly kept: readonly string[];
  /** From the kept values and `depth` to `index`. */
  readonly element: Steps;
  /** Whether the element lies in the tensor, where it may be padding. */
  readonly inside?: string;
}

/** The sizes that gathers read, as fields of `problem`. */
export const gatherSizes =
  "channels groupChannels height width outputHeight outputWidth stride strideWidth dilation dilationWidth pad padLeft filterLength firstTap";

/** Whether neighbours in the weights are neighbours in depth, rather than filters. */
export function weightsRunAlongK({ weightLayout, transposed }: Signature): boolean {
  return weightLayout === "nchw" || (weightLayout === "nhwc" && !transposed);
}

export function weightGather(signature: Signature): Gather {
  const { weightLayout, transposed, kernel, kernelWidth } = signature;
  const taps = kernel * kernelWidth;
  const skipped = (step: string): string =>
    skipsTaps(signature) ? ` + ${step}problem.firstTap * problem.groupChannels` : "";
  const gather = (start: string, along: string): Gather => ({
    line: { row: "group * problem.m + outer", start },
    kept: ["start"],
    element: { index: `start + ${along}` },
  });
  if (weightLayout === "packed") {
    const lane = `row % ${packedFilters}`;
    return gather(
      `(row - ${lane}) * problem.filterLength + ${lane}${skipped(`${packedFilters} * `)}`,
      `${packedFilters} * depth`,
    );
  }
  if (!transposed) return gather(`row * problem.filterLength${skipped("")}`, "depth");
  const first = "(row - outer) * problem.filterLength";
  return weightLayout === "nhwc"
    ? gather(`${first} + outer`, "depth * problem.m")
    : gather(
        `${first} + outer * ${taps}`,
        `depth / ${taps} * ${taps} * problem.m + depth % ${taps}`,
      );
}

export function inputGather(signature: Signature): Gather {
  const { layout, transposed, kernel, kernelWidth } = signature;
  const taps = kernel * kernelWidth;
  const [perPixel, perChannel] =
    layout === "nhwc" ? [" * problem.channels", ""] : ["", " * problem.height * problem.width"];
  const pixel = {
    rows: "outer / problem.outputWidth",
    image: "rows / problem.outputHeight",
    outputY: "rows - image * problem.outputHeight",
    outputX: "outer - rows * problem.outputWidth",
  };
  const first = `image * problem.height * problem.width * problem.channels + group * problem.groupChannels${perChannel}`;
  const tap = {
    ...(taps === 1
      ? { channel: "depth" }
      : isChannelMinor(signature)
        ? {
            tap: "problem.firstTap + depth / problem.groupChannels",
            channel: "depth % problem.groupChannels",
          }
        : { tap: `depth % ${taps}`, channel: `depth / ${taps}` }),
    down: kernel > 1 ? `tap / ${kernelWidth} * problem.dilation` : "0u",
    across: kernelWidth > 1 ? `tap % ${kernelWidth} * problem.dilationWidth` : "0u",
  };
  const kept = ["start", "top", "left"];
  if (transposed) {
    // A tap meets the input only where the stride divides its distance from the pixel.
    return {
      line: {
        ...pixel,
        start: first,
        top: "outputY + problem.pad",
        left: "outputX + problem.padLeft",
      },
      kept,
      element: {
        ...tap,
        y: "(top - down) / problem.stride",
        x: "(left - across) / problem.strideWidth",
        index: `start + (y * problem.width + x)${perPixel} + channel${perChannel}`,
      },
      inside:
        "y < problem.height && x < problem.width && y * problem.stride + down == top && x * problem.strideWidth + across == left",
    };
  }
  return {
    line: {
      ...pixel,
      top: "outputY * problem.stride - problem.pad",
      left: "outputX * problem.strideWidth - problem.padLeft",
      start: `${first} + (top * problem.width + left)${perPixel}`,
    },
    kept,
    element: {
      ...tap,
      index: `start + ((down * problem.width + across)${perPixel} + channel${perChannel})`,
    },
    inside: "top + down < problem.height && left + across < problem.width",
  };
}
