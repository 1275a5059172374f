/**
 * Implicit GEMM on Hopper's warpgroups. The TMA itself gathers the windows, a step being one tap of
 * 64 channels, and fills in the padding and any missing channels with zeros.
 */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { and, holds, includes, satisfies } from "@kernelpick/predicates";
import { type ConvProblem, elementBytes, type GemmProblem } from "@kernelpick/problem-key";
import type { KernelCode } from "../../../kernel.js";
import { machineOf } from "../../../machine/machine.js";
import { code } from "../../../source-text.js";
import { allowsOverlap, canOverlap } from "../../../toolkit/cuda/launch-overlap.js";
import { loadWindows, tensorMapParameter } from "../../../toolkit/cuda/tma.js";
import { lineBytes, mappedVector, resultMap } from "../../gemm/cuda/tensor-maps.js";
import { emitTiled } from "../../gemm/cuda/tiled-kernel.js";
import { wgmma, wgmmaKernel, wgmmaSpace } from "../../gemm/cuda/wgmma.js";
import {
  planOf,
  type WgmmaParameters,
  type WgmmaSpecialised,
  type WgmmaTiling,
} from "../../gemm/cuda/wgmma-plan.js";
import { type Feed, loadInto, sharers } from "../../gemm/cuda/wgmma-producer.js";
import { inVectors, type Signature } from "../signature.js";
import { convProduct } from "./cuda-product.js";
import { trimmedProduct } from "./extents.js";
import { convWgmmaShortlist } from "./shortlists.js";
import { gemmLayoutOf, type Implicit, implicitOf } from "./signature.js";
import { type ImplicitDefinition, implicitGemm } from "./variant.js";

type Specialised = Implicit & Pick<WgmmaSpecialised, "overlap" | "bulkStore">;

const stepChannels = lineBytes / 2;

/** Between other kernels, the maps come from memory before the first load can. */
const startCycles = 3500;

/** The TMA's limits on a window's corners and on its steps. */
const fitsMap = satisfies(
  "groups == 1 and batch > 0 and max(stride, strideWidth) <= 8 and max(pad, padBottom, padLeft, padRight, (kernel - 1) * dilation, (kernelWidth - 1) * dilationWidth) < 128",
);

function specialise(problem: ConvProblem, device: DeviceInfo): Specialised | undefined {
  const { type, layout, outputLayout, weightLayout, transposed, channels, filters, residual } =
    problem;
  const isMapped = layout === "nhwc" && weightLayout === "nhwc" && channels % mappedVector === 0;
  const applies =
    elementBytes(type) === 2 && device.features.includes("wgmma") && isMapped && !transposed;
  const implicit =
    applies && holds(fitsMap, problem) ? implicitOf(problem, mappedVector) : undefined;
  const bulkStore = outputLayout === "nhwc" && filters % mappedVector === 0 && !residual;
  return implicit && Object.assign(implicit, { overlap: canOverlap(device), bulkStore });
}

function paddedProduct(problem: ConvProblem): GemmProblem {
  const product = trimmedProduct(problem);
  const taps = product.k / problem.channels;
  // No line of either factor starts within a sector, unless the channels say so.
  const aligned = {
    lda: problem.channels,
    ldb: problem.channels * Math.ceil(product.ldb / problem.channels),
  };
  return Object.assign(product, aligned, {
    k: taps * Math.ceil(problem.channels / stepChannels) * stepChannels,
  });
}

function windowFeed({ kernelWidth }: Signature, clustered: boolean): Feed {
  const place = "b, corner, across, down, ring.b() + rankM() * TileB::BOX_LINES * 128, filled";
  return {
    definitions: code`
      ${loadWindows()}

      ${clustered && loadWindows(true)}`,
    parameters: "const Problem& problem",
    arguments: "problem",
    setUp: code`
      const unsigned pixel = column + rankM() * TileB::BOX_LINES;
      const unsigned rows = pixel / problem.outputWidth, image = rows / problem.outputHeight;
      const int left = (pixel - rows * problem.outputWidth) * problem.strideWidth - problem.padLeft;
      const int top = (rows - image * problem.outputHeight) * problem.stride - problem.pad;
      const unsigned tapDepth = (problem.channels + TILE_K - 1) / TILE_K * TILE_K;
      int tap = problem.firstTap + piece.firstK / tapDepth, channel = piece.firstK % tapDepth;`,
    loads: code`
      const int3 at{channel, tap, row + rankN() * TileA::BOX_LINES};
      const int offset = rankN() * TileA::BOX_LINES * 128;
      ${loadInto("A", clustered)}
      const int4 corner{channel, left, top, (int)image};
      const int across = tap % ${kernelWidth} * problem.dilationWidth, down = tap / ${kernelWidth} * problem.dilation;
      ${clustered && `if constexpr (TileB::SHARERS > 1) broadcastWindows(${place}, ${sharers.B});`}
      ${clustered && "else "}loadWindows(${place});
      channel += TILE_K;
      if (channel >= problem.channels) channel = 0, tap++;`,
  };
}

function emit(tiling: WgmmaParameters, specialised: Specialised): KernelCode {
  const { tileM, tileN, clusterM, clusterN, bulkStore } = tiling;
  const lines = { elementBytes: 2, swizzleBytes: lineBytes } as const;
  const weights = tensorMapParameter("a", {
    ...lines,
    tensorMap: "weights",
    extents: ["channels", "kernel * kernelWidth", "filters"],
    strideBytes: ["2 * channels", "2 * filterLength"],
    box: [stepChannels, 1, tileM / clusterN],
  });
  const windows = tensorMapParameter("b", {
    ...lines,
    tensorMap: "input",
    extents: ["channels", "width", "height", "batch"],
    strideBytes: ["2 * channels", "2 * channels * width", "2 * channels * width * height"],
    box: [stepChannels, tileN / clusterM],
    im2col: [
      ["-padLeft", "padRight - (kernelWidth - 1) * dilationWidth", "strideWidth"],
      ["-pad", "padBottom - (kernel - 1) * dilation", "stride"],
    ],
  });
  const plain = convProduct(specialised, false);
  const { k, ...sizes } = plain.derived ?? {};
  const padded = `(${k}) / channels * ceil(channels / ${stepChannels}) * ${stepChannels}`;
  const product = { ...plain, derived: { ...sizes, k: padded } };
  const output = resultMap({ buffer: "output", leading: "filters", stride: "0" }, tiling);
  return emitTiled({
    ...wgmmaKernel(tiling, product, windowFeed(specialised, planOf(tiling).clustered)),
    operands: [[weights, windows], ...(bulkStore ? [[output]] : [])],
  });
}

const ofGemm: typeof wgmma = { ...wgmma, tunedSpace: wgmmaSpace };

export const onWarpgroups: ImplicitDefinition<Specialised, WgmmaTiling> = implicitGemm(ofGemm, {
  name: "cudaWgmma",
  specialise,
  asGemm: (specialised) =>
    Object.assign(gemmLayoutOf(specialised), {
      overlap: specialised.overlap,
      bulkStore: specialised.bulkStore,
      vectorA: mappedVector,
      vectorB: mappedVector,
    }),
  productOf: paddedProduct,
  extraMicros: (_tiling, _product, device) => startCycles / machineOf(device).cyclesPerMicro,
  shortlist: convWgmmaShortlist,
  fits: ({ overlap, bulkStore }) =>
    and(
      allowsOverlap(overlap),
      includes("device.features", "wgmma"),
      fitsMap,
      inVectors("filters", bulkStore ? mappedVector : 1),
    ),
  emit,
});
