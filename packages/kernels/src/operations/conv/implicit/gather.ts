/**
 * Implicit GEMM reads a convolution's operands as the factors of a product. Row `outer` of A is a
 * filter, column `outer` of B is a pixel of the output, and `depth` runs along k. The arithmetic
 * here reads the same in every language. It is unsigned, so that a place before the input's edge
 * wraps round and is past its end.
 */
import { packedFilters } from "../geometry.js";
import type { Signature } from "../signature.js";
import { isChannelMinor, skipsTaps } from "./extents.js";

/** Named values, each an expression that may use the ones before it. */
export type Steps = Readonly<Record<string, string>>;

/** How to find a factor's elements. */
export interface Gather {
  /** What a row or column needs only once, from the number of its `product` and from `outer`. */
  readonly line: Steps;
  readonly kept: readonly string[];
  /** From `depth` to the `tap` and the `channel`, where those are needed. */
  readonly split: Steps;
  /** From those and the kept values to `index`. */
  readonly element: Steps;
  /** Whether the element lies in the tensor. Otherwise it is a zero. */
  readonly inside?: string;
  /** The elements between one channel and the next. */
  readonly channelStep: string;
}

/** How to find where a sum goes, from the number of its `product` and its `column`. */
export interface Scatter {
  /** Gives the `group`, and the `pixel` counted through the whole output. */
  readonly steps: Steps;
  /** Whether the output has that pixel, where a column may have none. */
  readonly inside?: string;
}

/** The sizes that a kernel's arithmetic reads, as fields of `problem`. */
export function sizesRead({ transposed }: Signature): string[] {
  const own = transposed ? "phases phaseHeight phaseWidth phaseTaps" : "firstTap";
  return `channels groupChannels height width filters outputHeight outputWidth pixels stride strideWidth dilation dilationWidth pad padLeft filterLength ${own}`.split(
    " ",
  );
}

/** Whether neighbours in the weights are neighbours in depth, rather than filters. */
export function weightsRunAlongK({ weightLayout, transposed }: Signature): boolean {
  return weightLayout !== "packed" && !transposed;
}

const phase: Steps = {
  group: "product / problem.phases",
  phaseY: "product % problem.phases / problem.strideWidth",
  phaseX: "product % problem.strideWidth",
};

/** The first row and column of the kernel through which a phase sees the input. */
const firstTaps: Steps = {
  ...phase,
  firstY: "(phaseY + problem.pad) % problem.stride",
  firstX: "(phaseX + problem.padLeft) % problem.strideWidth",
};

/** A phase's tap, counted among the phase's own and then in the kernel. */
const phaseTap: Steps = {
  down: "tap / problem.phaseTaps",
  across: "tap % problem.phaseTaps",
  kernelY: "firstY + down * problem.stride",
  kernelX: "firstX + across * problem.strideWidth",
};

function inKernel({ kernel, kernelWidth }: Signature): string {
  return `kernelY < ${kernel} && kernelX < ${kernelWidth}`;
}

/** Splits a column into its image, and its row and column in an output or a phase. */
function pixelOf(column: string, of: "output" | "phase"): Steps {
  return {
    rows: `${column} / problem.${of}Width`,
    image: `rows / problem.${of}Height`,
    y: `rows - image * problem.${of}Height`,
    x: `${column} - rows * problem.${of}Width`,
  };
}

function splitOf(signature: Signature): Steps {
  const taps = signature.kernel * signature.kernelWidth;
  if (!isChannelMinor(signature)) return { tap: `depth % ${taps}`, channel: `depth / ${taps}` };
  if (taps === 1) return { tap: "0u", channel: "depth" };
  const first = signature.transposed ? "" : "problem.firstTap + ";
  return { tap: `${first}depth / problem.groupChannels`, channel: "depth % problem.groupChannels" };
}

export function weightGather(signature: Signature): Gather {
  const { weightLayout, transposed, kernel, kernelWidth } = signature;
  const lane = `row % ${packedFilters}`;
  const [isPacked, row] = [weightLayout === "packed", "group * problem.m + outer"];
  const packedStart = `(row - ${lane}) * problem.filterLength + ${lane}`;
  if (!transposed) {
    const step = isPacked ? `${packedFilters} * ` : "";
    const skipped = skipsTaps(signature)
      ? ` + ${step}problem.firstTap * problem.groupChannels`
      : "";
    return {
      line: {
        group: "product",
        row,
        start: `${isPacked ? packedStart : "row * problem.filterLength"}${skipped}`,
      },
      kept: ["start"],
      split: {},
      element: { index: `start + ${step}depth` },
      channelStep: isPacked ? `${packedFilters}` : "1",
    };
  }
  const [taps, groupStart] = [kernel * kernelWidth, "(row - outer) * problem.filterLength"];
  const [start, tapStep, channelStep] = {
    packed: [packedStart, `${packedFilters} * problem.groupChannels`, `${packedFilters}`] as const,
    nhwc: [`${groupStart} + outer`, "problem.m", `${taps} * problem.m`] as const,
    nchw: [`${groupStart} + outer * ${taps}`, "1", `${taps} * problem.m`] as const,
  }[weightLayout];
  return {
    line: { ...firstTaps, row, start },
    kept: ["start", "firstY", "firstX"],
    split: splitOf(signature),
    element: {
      ...phaseTap,
      index: `start + (kernelY * ${kernelWidth} + kernelX) * ${tapStep} + channel * ${channelStep}`,
    },
    inside: inKernel(signature),
    channelStep,
  };
}

/** Each pixel sees only itself, so the input is a matrix as it lies, and no division finds a window. */
const ownPixel: Gather = {
  line: { start: "outer * problem.channels + product * problem.groupChannels" },
  kept: ["start"],
  split: {},
  element: { index: "start + depth" },
  channelStep: "1",
};

export function inputGather(signature: Signature & { readonly pointwise?: boolean }): Gather {
  const { layout, transposed, kernel, kernelWidth, pointwise } = signature;
  if (pointwise) return ownPixel;
  const plane = "problem.height * problem.width";
  const [perPixel, perChannel] =
    layout === "nhwc" ? [" * problem.channels", ""] : ["", ` * ${plane}`];
  const start = `image * ${plane} * problem.channels + group * problem.groupChannels${perChannel} + (top * problem.width + left)${perPixel}`;
  const common = { split: splitOf(signature), channelStep: layout === "nhwc" ? "1" : plane };
  if (transposed) {
    const top = "y + (phaseY + problem.pad) / problem.stride";
    const left = "x + (phaseX + problem.padLeft) / problem.strideWidth";
    return {
      ...common,
      line: { ...firstTaps, ...pixelOf("outer", "phase"), top, left, start },
      kept: ["start", "top", "left", "firstY", "firstX"],
      element: {
        ...phaseTap,
        up: "down * problem.dilation",
        back: "across * problem.dilationWidth",
        index: `start - (up * problem.width + back)${perPixel} + channel${perChannel}`,
      },
      inside: `top - up < problem.height && left - back < problem.width && ${inKernel(signature)}`,
    };
  }
  const corner = {
    top: "y * problem.stride - problem.pad",
    left: "x * problem.strideWidth - problem.padLeft",
  };
  return {
    ...common,
    line: { group: "product", ...pixelOf("outer", "output"), ...corner, start },
    kept: ["start", "top", "left"],
    element: {
      down: kernel > 1 ? `tap / ${kernelWidth} * problem.dilation` : "0u",
      across: kernelWidth > 1 ? `tap % ${kernelWidth} * problem.dilationWidth` : "0u",
      index: `start + ((down * problem.width + across)${perPixel} + channel${perChannel})`,
    },
    inside: "top + down < problem.height && left + across < problem.width",
  };
}

export function outputScatter({ transposed }: Signature): Scatter {
  if (!transposed) return { steps: { group: "product", pixel: "column" } };
  return {
    steps: {
      ...phase,
      ...pixelOf("column", "phase"),
      outputY: "y * problem.stride + phaseY",
      outputX: "x * problem.strideWidth + phaseX",
      pixel: "(image * problem.outputHeight + outputY) * problem.outputWidth + outputX",
    },
    inside: "outputY < problem.outputHeight && outputX < problem.outputWidth",
  };
}

/** Where the output keeps a `channel` of a `pixel`. */
export function outputIndex({ outputLayout }: Signature): string {
  return outputLayout === "nhwc"
    ? "pixel * problem.filters + channel"
    : "(pixel / problem.pixels * problem.filters + channel) * problem.pixels + pixel % problem.pixels";
}
