import type { DeviceInfo } from "@kernelpick/gpu-backend";
import {
  and,
  includes,
  inRange,
  type Predicate,
  type SpaceDefinition,
} from "@kernelpick/predicates";
import { elementBytes, type GemmProblem } from "@kernelpick/problem-key";
import type { VariantDefinition } from "../../../define-variant.js";
import type { KernelCode } from "../../../kernel.js";
import { code } from "../../../source-text.js";
import { guessesWithin } from "../../../spaces.js";
import { warpTeam } from "../../../toolkit/cuda/barriers.js";
import { accumulatorBytes } from "../../../toolkit/cuda/elements.js";
import { constants } from "../../../toolkit/cuda/entry-point.js";
import { isMmaType, type MmaType } from "../../../toolkit/cuda/mma.js";
import { estimatePacking, estimateTiled } from "./estimate.js";
import {
  allowsVector,
  type Input,
  inputParameters,
  inputsOf,
  type Vectors,
  vectorFor,
  widestVector,
} from "./inputs.js";
import { writeMatrixSums } from "./matrix-sums.js";
import { linePadding, mmaFragments, mmaLayout } from "./mma-source.js";
import { packing, placementOf } from "./packing.js";
import { asyncPipeline, pipelinedBody, pipelinedProduct, registerPipeline } from "./pipeline.js";
import { gemmProduct, type Product } from "./product.js";
import { fitsIndex, type Schedule, type Sharing, sharings } from "./schedule.js";
import { mmaShortlist } from "./shortlists.js";
import { matchesSignature, type Signature, signatureOf } from "./signature.js";
import { lanesFor } from "./tile-reader.js";
import { emitTiled, type TiledKernel } from "./tiled-kernel.js";

export type MmaSpecialised = Signature & Vectors & { readonly type: MmaType };

export type MmaTiling = {
  readonly tileM: number;
  readonly tileN: number;
  readonly tileK: number;
  /** The part of the tile that one warp sums. */
  readonly warpM: number;
  readonly warpN: number;
  readonly stages: number;
  readonly sharing: Sharing;
  readonly fill: number;
};

export type MmaParameters = MmaSpecialised & MmaTiling;

function threadsOf({ tileM, tileN, warpM, warpN }: MmaParameters): number {
  return 32 * (tileM / warpM) * (tileN / warpN);
}

function outerOf({ outer }: Input, { tileM, tileN }: MmaParameters): number {
  return outer === "m" ? tileM : tileN;
}

/** `cp.async` moves four bytes at least. */
function isPacked(input: Input, parameters: MmaParameters): boolean {
  return vectorFor(input, parameters) * elementBytes(parameters.type) < 4;
}

function vectorOf(input: Input, parameters: MmaParameters): number {
  return isPacked(input, parameters) ? 8 : vectorFor(input, parameters);
}

export function mmaSharedBytes(parameters: MmaParameters): number {
  const { tileK, stages, type } = parameters;
  const [a = 0, b = 0] = inputsOf(parameters).map((input) => {
    const [outer, padding] = [outerOf(input, parameters), linePadding(type, input.alongK)];
    return input.alongK ? outer * (tileK + padding) : tileK * (outer + padding);
  });
  return stages * (a + b) * elementBytes(type);
}

/** The blocks that fit a multiprocessor's registers. */
function occupancyOf(parameters: MmaParameters): number {
  const { tileM, tileN, tileK, warpM, warpN, stages, type } = parameters;
  // An element on its way through registers takes about as much again for its address.
  const staged = stages > 2 ? 0 : (2 * (tileM + tileN) * tileK) / threadsOf(parameters);
  const registers =
    (((warpM * warpN) / 32 + (warpM + warpN) / 2) * accumulatorBytes(type)) / 4 + 40 + staged;
  const warpsPerScheduler = Math.max(2, Math.min(4, Math.floor(512 / registers)));
  return Math.max(1, Math.floor((warpsPerScheduler * 128) / threadsOf(parameters)));
}

function scheduleOf({ tileM, tileN, tileK, sharing, fill, type }: MmaParameters): Schedule {
  return { tileM, tileN, tileK, sharing, fill, combineSteps: 192 / (tileK * elementBytes(type)) };
}

function declareReader(input: Input, parameters: MmaParameters, { readers }: Product): string {
  const [outer, vector] = [outerOf(input, parameters), vectorFor(input, parameters)];
  const loadsPerLine = (input.alongK ? parameters.tileK : outer) / vector;
  // A gathering thread keeps the place of each line that it reads, and held tiles leave room for few.
  const isCrowded = input.alongK && parameters.stages === 2;
  const lanes = lanesFor(
    isCrowded ? Math.min(8, loadsPerLine) : loadsPerLine,
    threadsOf(parameters),
  );
  return `using Reader${input.suffix} = ${readers.type({ input, outer, vector, lanes })};`;
}

/** Two stages are filled through registers, and then the output must be of the input's type. */
function denseStaging(parameters: MmaParameters): string {
  return code`
    ${mmaFragments(parameters.type)}

    ${parameters.stages > 2 ? asyncPipeline(parameters) : registerPipeline(parameters, "narrow(value)")}`;
}

/** `staging` defines a `Stage`, the `Pipeline` that fills it and the `Fragments` that are read from it. */
export function mmaKernel(
  parameters: MmaParameters,
  product: Product,
  staging: string = denseStaging(parameters),
): TiledKernel {
  const { tileM, tileN, tileK, warpM, warpN, stages, type } = parameters;
  const threads = threadsOf(parameters);
  const inputs = inputsOf(parameters);
  const sliceK = Math.max(8, 32 / elementBytes(type));
  return {
    signature: parameters,
    product,
    schedule: scheduleOf(parameters),
    summary: `${product.title} with mma.sync: ${tileM} x ${tileN} per block, ${warpM} x ${warpN} per warp.`,
    constants: constants(
      { TILE_M: tileM, TILE_N: tileN, TILE_K: tileK, STAGES: stages },
      { SLICE_K: sliceK, SLICES: tileK / sliceK },
      { WARP_M: warpM, WARP_N: warpN, THREADS: threads, TEAMS: threads / 32 },
    ),
    team: warpTeam,
    teams: threads / 32,
    partialBytes: tileM * tileN * accumulatorBytes(type),
    definitions: code`
      ${product.readers.definitions}

      ${inputs.map((input) => declareReader(input, parameters, product))}

      ${mmaLayout}

      ${writeMatrixSums}

      ${staging}

      ${pipelinedProduct}`,
    body: pipelinedBody(parameters, product),
    threads,
    occupancy: occupancyOf(parameters),
    sharedBytes: mmaSharedBytes(parameters),
  };
}

function emit(parameters: MmaParameters): KernelCode {
  const inputs = inputsOf(parameters);
  const [vectorA, vectorB] = [vectorOf(inputs[0], parameters), vectorOf(inputs[1], parameters)];
  return emitTiled({
    ...mmaKernel({ ...parameters, vectorA, vectorB }, gemmProduct(parameters)),
    preparations: inputs
      .filter((input) => isPacked(input, parameters))
      .map((input) => packing(input, 1, parameters)),
    operands: inputs.map((input) =>
      inputParameters(input, "int", placementOf(input, isPacked(input, parameters))),
    ),
  });
}

function specialise(problem: GemmProblem, device: DeviceInfo): MmaSpecialised | undefined {
  const { type } = problem;
  if (!isMmaType(type) || !device.features.includes("mma")) return undefined;
  const signature = signatureOf(problem, device);
  const [a, b] = inputsOf(problem);
  const [vectorA, vectorB] = [widestVector(a, problem), widestVector(b, problem)];
  return signature && Object.assign(signature, { type, vectorA, vectorB });
}

export function mmaSpace(problem: GemmProblem, device: DeviceInfo): SpaceDefinition {
  const bytes = elementBytes(problem.type);
  const warps = "tileM * tileN / (warpM * warpN)";
  return {
    parameters: {
      tileM: [32, 64, 128, 256],
      tileN: [16, 32, 64, 128, 256],
      tileK: bytes === 2 ? [32, 64] : [16, 32],
      warpM: [16, 32, 64],
      warpN: bytes === 8 ? [16, 32] : [16, 32, 64],
      stages: [3, 5],
      sharing: sharings,
      fill: [1, 2],
    },
    constraints: [
      `warpM <= tileM and warpN <= tileN and ${warps} in [4, 8]`,
      "warpN <= warpM <= 2 * warpN",
      `stages * (tileM + tileN) * tileK * ${bytes} * fill <= ${0.88 * device.limits.sharedBytesPerGroup}`,
      `fill == 1 or sharing != 'none' and tileM * tileN * ${accumulatorBytes(problem.type)} <= 65536`,
    ],
  };
}

function predicate(parameters: MmaParameters): Predicate {
  return and(
    matchesSignature(parameters),
    includes("device.features", "mma"),
    ...inputsOf(parameters).map((input) => allowsVector(input, vectorFor(input, parameters))),
    inRange("device.limits.sharedBytesPerGroup", { min: mmaSharedBytes(parameters) }),
    fitsIndex(parameters),
  );
}

const productsPerCycle = {
  f16: 1210,
  bf16: 1210,
  tf32: 480,
  f64: 110,
  f8: 1100,
  i8: 2420,
  u8: 2420,
};

export function estimateMma(
  parameters: MmaParameters,
  problem: GemmProblem,
  device: DeviceInfo,
): number {
  const { tileM, tileN, tileK, warpM, warpN, stages, type } = parameters;
  const bytes = elementBytes(type);
  const inputs = inputsOf(parameters);
  const multiplying = (tileM * tileN * tileK) / productsPerCycle[type];
  const sharedTraffic =
    ((threadsOf(parameters) / 32) * (warpM + warpN) + tileM + tileN) * tileK * bytes;
  const step = multiplying + sharedTraffic / 256;
  const fitting = Math.floor(device.limits.sharedBytesPerGroup / mmaSharedBytes(parameters));
  const costs = {
    step,
    stepLatency: step + 50 + 650 / (stages - 1),
    stepBytes: (tileM + tileN) * tileK * bytes,
    piece: 1420 + 0.35 * tileM * tileN,
    partial: 123 + 0.074 * tileM * tileN,
    occupancy: Math.max(1, Math.min(fitting, occupancyOf(parameters))),
  };
  const packed = inputs.filter((input) => isPacked(input, parameters));
  return (
    estimateTiled(scheduleOf(parameters), costs, problem, device) +
    estimatePacking(packed, problem, device)
  );
}

/** The matrix units of sm_80 and later, warp by warp, fed by `cp.async`. */
export const mma: VariantDefinition<GemmProblem, MmaSpecialised, MmaTiling> = {
  name: "cuda-mma",
  language: "cuda",
  tuned: ["tileM", "tileN", "tileK", "warpM", "warpN", "stages", "sharing", "fill"],
  specialise,
  tunedSpace: mmaSpace,
  guesses: guessesWithin(mmaSpace, mmaShortlist),
  predicate,
  emit,
  estimateMicros: estimateMma,
};
