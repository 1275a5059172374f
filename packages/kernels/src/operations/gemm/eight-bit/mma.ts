import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { and, inRange, type SpaceDefinition } from "@kernelpick/predicates";
import type { GemmProblem } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant } from "../../../define-variant.js";
import type { KernelCode } from "../../../kernel.js";
import { code } from "../../../source-text.js";
import { guessesWithin, table } from "../../../spaces.js";
import {
  estimateMma,
  type MmaTiling,
  mma,
  mmaKernel,
  mmaSharedBytes,
  mmaSpace,
} from "../cuda/mma.js";
import { mmaFragments } from "../cuda/mma-source.js";
import { asyncPipeline } from "../cuda/pipeline.js";
import { fitsIndex } from "../cuda/schedule.js";
import { emitTiled } from "../cuda/tiled-kernel.js";
import { scaledReaders, scaledStaging } from "./mma-scales.js";
import { byteProduct, estimateLineSums, preparationsOf } from "./product.js";
import { alongK, matchesSignature, type Signature, signatureOf, vectorBytes } from "./signature.js";

type Parameters = Signature & MmaTiling;

/** As the main loop finds the inputs, once any packing is done. */
function asRead(parameters: Parameters): Parameters {
  return { ...parameters, ...alongK, vectorA: vectorBytes, vectorB: vectorBytes };
}

function sharedBytesOf(parameters: Parameters): number {
  const { scales, stages, tileM, tileN } = parameters;
  return (
    mmaSharedBytes(asRead(parameters)) + (scales === "block" ? 4 * stages * (tileM + tileN) : 0)
  );
}

function emit(parameters: Parameters): KernelCode {
  const product = byteProduct(parameters);
  const staging = code`
    ${mmaFragments(parameters.type, parameters.typeA)}

    ${asyncPipeline(asRead(parameters))}`;
  const kernel =
    parameters.scales === "block"
      ? mmaKernel(
          asRead(parameters),
          { ...product, readers: scaledReaders(product.readers) },
          scaledStaging(staging),
        )
      : mmaKernel(asRead(parameters), product, staging);
  return emitTiled({
    ...kernel,
    sharedBytes: sharedBytesOf(parameters),
    preparations: preparationsOf(parameters),
  });
}

function tunedSpace(problem: GemmProblem, device: DeviceInfo): SpaceDefinition {
  const { parameters, constraints = [] } = mmaSpace(problem, device);
  return {
    parameters: { ...parameters, tileK: [64, 128] },
    // The largest warps have no registers left for promotion, nor the widest for scales.
    constraints: [
      ...constraints,
      "type != 'f8' or warpM * warpN < 64 * 64",
      "scales != 'block' or warpN < 64",
    ],
  };
}

const shortlist = table(
  "tileM tileN tileK warpM warpN stages sharing fill",
  [128, 128, 64, 64, 64, 3, "none", 1],
  [128, 128, 64, 64, 32, 3, "none", 1],
  [128, 64, 64, 64, 32, 3, "none", 1],
  [64, 64, 64, 32, 32, 3, "split", 1],
  [64, 32, 128, 32, 16, 5, "split", 1],
  [64, 16, 128, 16, 16, 5, "split", 1],
  [32, 32, 128, 16, 16, 5, "split", 1],
);

/** 8-bit factors in the dense `mma.sync` kernel: integers from sm_80 on, and fp8 from sm_89. */
export const byteMma: DefinedVariant<GemmProblem> = defineVariant<
  GemmProblem,
  Signature,
  MmaTiling
>({
  name: "cuda-8bit-mma",
  language: "cuda",
  tuned: mma.tuned,
  specialise: signatureOf,
  tunedSpace,
  guesses: guessesWithin(tunedSpace, shortlist),
  predicate: (parameters) =>
    and(
      matchesSignature(parameters),
      inRange("device.limits.sharedBytesPerGroup", { min: sharedBytesOf(parameters) }),
      fitsIndex(parameters),
    ),
  emit,
  estimateMicros: (parameters, problem, device) =>
    estimateMma({ ...parameters, ...alongK }, problem, device) + estimateLineSums(problem, device),
});
