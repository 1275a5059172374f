import type { DeviceInfo } from "@kernelpick/gpu-backend";
import {
  always,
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
import { estimateTiled } from "./estimate.js";
import {
  allowsVector,
  type Input,
  inputsOf,
  type Vectors,
  vectorFor,
  widestVector,
} from "./inputs.js";
import { asyncPipeline, pipelinedBody, pipelinedProduct, registerPipeline } from "./pipeline.js";
import { gemmProduct, type Product } from "./product.js";
import { fitsIndex, type Schedule, type Sharing, sharings } from "./schedule.js";
import { simtShortlist } from "./shortlists.js";
import { matchesSignature, type Signature, signatureOf } from "./signature.js";
import { simtFragments, simtLayout } from "./simt-source.js";
import { lanesFor } from "./tile-reader.js";
import { emitTiled } from "./tiled-kernel.js";

export type SimtTiling = {
  readonly tileM: number;
  readonly tileN: number;
  readonly tileK: number;
  /** The accumulators that one thread holds. */
  readonly threadM: number;
  readonly threadN: number;
  /** Two stages are filled through registers, more by `cp.async`. */
  readonly stages: number;
  readonly sharing: Sharing;
  readonly fill: number;
};

export type SimtParameters = Signature & Vectors & SimtTiling;

function threadsOf({ tileM, tileN, threadM, threadN }: SimtParameters): number {
  return (tileM / threadM) * (tileN / threadN);
}

/** The blocks that fit a multiprocessor's registers, if each thread is to run without spills. */
function occupancyOf(parameters: SimtParameters): number {
  const { tileM, tileN, tileK, threadM, threadN, stages, type } = parameters;
  // The allowance for addresses has room for eight elements on their way to shared memory.
  const staged =
    stages > 2 ? 0 : Math.max(0, ((tileM + tileN) * tileK) / threadsOf(parameters) - 8);
  const registers =
    ((threadM * threadN + 2 * (threadM + threadN) + staged) * accumulatorBytes(type)) / 4 + 32;
  const warpsPerScheduler = Math.max(2, Math.min(5, Math.floor(512 / registers)));
  return Math.max(1, Math.floor((warpsPerScheduler * 128) / threadsOf(parameters)));
}

function sharedBytesOf(parameters: SimtParameters): number {
  const { tileM, tileN, tileK, stages, type } = parameters;
  const padding = 16 * inputsOf(parameters).filter(({ alongK }) => alongK).length;
  return stages * tileK * ((tileM + tileN) * accumulatorBytes(type) + padding);
}

function scheduleOf({ tileM, tileN, tileK, sharing, fill }: SimtParameters): Schedule {
  return { tileM, tileN, tileK, sharing, fill, combineSteps: 16 / tileK };
}

/** `cp.async` cannot transpose a vector, so it takes an input that runs along k one by one. */
function vectorOf(input: Input, parameters: SimtParameters): number {
  return input.alongK && parameters.stages > 2 ? 1 : vectorFor(input, parameters);
}

function declareReader(input: Input, parameters: SimtParameters, { readers }: Product): string {
  const outer = input.outer === "m" ? parameters.tileM : parameters.tileN;
  const vector = vectorOf(input, parameters);
  // Eight single elements along k fill a sector, and land in different banks.
  const loadsPerLine = input.alongK ? Math.min(8, parameters.tileK / vector) : outer / vector;
  const lanes = lanesFor(loadsPerLine, threadsOf(parameters));
  return `using Reader${input.suffix} = ${readers.type({ input, outer, vector, lanes })};`;
}

export function emitSimt(parameters: SimtParameters, product: Product): KernelCode {
  const { tileM, tileN, tileK, threadM, threadN, stages, type } = parameters;
  const threads = threadsOf(parameters);
  const inputs = inputsOf(parameters);
  return emitTiled({
    signature: parameters,
    schedule: scheduleOf(parameters),
    product,
    summary: `${product.title} on the ordinary cores: ${tileM} x ${tileN} per block, ${threadM} x ${threadN} per thread.`,
    constants: constants(
      { TILE_M: tileM, TILE_N: tileN, TILE_K: tileK, SLICES: tileK, STAGES: stages },
      { THREAD_M: threadM, THREAD_N: threadN, THREADS: threads, TEAMS: threads / 32 },
    ),
    team: warpTeam,
    teams: threads / 32,
    partialBytes: tileM * tileN * accumulatorBytes(type),
    definitions: code`
      ${product.readers.definitions}

      ${inputs.map((input) => declareReader(input, parameters, product))}

      ${simtLayout}

      ${simtFragments}

      ${stages > 2 ? asyncPipeline(parameters) : registerPipeline(parameters)}

      ${pipelinedProduct}`,
    body: pipelinedBody(parameters, product),
    threads,
    occupancy: occupancyOf(parameters),
    sharedBytes: sharedBytesOf(parameters),
  });
}

function specialise(problem: GemmProblem, device: DeviceInfo): (Signature & Vectors) | undefined {
  const hasMatrixUnits = device.features.includes("mma") && !["f32", "f64"].includes(problem.type);
  const signature = hasMatrixUnits ? undefined : signatureOf(problem, device);
  const [a, b] = inputsOf(problem);
  const vector = (input: Input): number => Math.min(4, widestVector(input, problem));
  return signature && Object.assign(signature, { vectorA: vector(a), vectorB: vector(b) });
}

function tunedSpace(problem: GemmProblem, device: DeviceInfo): SpaceDefinition {
  const bytes = elementBytes(problem.type);
  const threads = "tileM * tileN / (threadM * threadN)";
  return {
    parameters: {
      tileM: [16, 32, 48, 64, 96, 128, 192, 256],
      tileN: [16, 32, 64, 96, 128, 256],
      tileK: [8, 16, 32],
      threadM: bytes === 8 ? [4, 8] : [4, 8, 12, 16],
      threadN: [4, 8],
      stages: device.features.includes("cp.async") && bytes > 2 ? [2, 3] : [2],
      sharing: sharings,
      fill: [1, 2, 4],
    },
    constraints: [
      `${threads} in [64, 128, 256]`,
      "tileM % (4 * threadM) == 0 and tileN % (4 * threadN) == 0",
      "tileM % (8 * threadM) == 0 or tileN % (8 * threadN) == 0",
      "threadM >= threadN",
      // A step of too few products is mostly barrier, and one of too many overflows the code cache.
      "256 <= threadM * threadN * tileK <= 2048",
      `(tileM + tileN) * tileK / (${threads}) <= 32`,
      `fill == 1 or sharing != 'none' and fill * tileM * tileN <= ${bytes === 8 ? 16384 : 32768} and fill * ${threads} <= 512`,
    ],
  };
}

/** What a tiling asks of a device. */
export function fitsSimt(parameters: SimtParameters): Predicate {
  return and(
    parameters.stages > 2 ? includes("device.features", "cp.async") : always,
    inRange("device.limits.sharedBytesPerGroup", { min: sharedBytesOf(parameters) }),
  );
}

function predicate(parameters: SimtParameters): Predicate {
  return and(
    matchesSignature(parameters),
    ...inputsOf(parameters).map((input) => allowsVector(input, vectorOf(input, parameters))),
    fitsSimt(parameters),
    fitsIndex(parameters),
  );
}

export function estimateSimt(
  parameters: SimtParameters,
  problem: GemmProblem,
  device: DeviceInfo,
): number {
  const { tileM, tileN, tileK, threadM, threadN, type } = parameters;
  const threads = threadsOf(parameters);
  const [a, b] = inputsOf(parameters);
  // An input that runs along k comes in short runs, which waste part of every access.
  const lineBytes = ({ alongK }: Input): number => (tileK + (alongK ? 6 : 0)) * elementBytes(type);
  const products = (threadM * threadN * tileK * accumulatorBytes(type)) / 4;
  const fragmentLoads = ((threadM + threadN) * tileK * accumulatorBytes(type)) / 16;
  const copies =
    ((tileM / vectorOf(a, parameters) + tileN / vectorOf(b, parameters)) * tileK) / threads;
  const warpCycles = products + 1.57 * fragmentLoads + 9.6 * copies + 8;
  // Staging through registers crowds the accumulators.
  const crowding = parameters.stages > 2 ? 1 : 1.05;
  const costs = {
    step: (crowding * warpCycles * threads) / 128,
    stepLatency: warpCycles + (parameters.stages > 2 ? 38 : 635),
    stepBytes: tileM * lineBytes(a) + tileN * lineBytes(b),
    piece: 1170 + 0.136 * tileM * tileN,
    partial: 170 + 0.054 * tileM * tileN,
    occupancy: occupancyOf(parameters),
  };
  return estimateTiled(scheduleOf(parameters), costs, problem, device);
}

/** Register tiles on the ordinary cores, fed by a pipeline through shared memory. */
export const simt: VariantDefinition<GemmProblem, Signature & Vectors, SimtTiling> = {
  name: "cuda-simt",
  language: "cuda",
  tuned: ["tileM", "tileN", "tileK", "threadM", "threadN", "stages", "sharing", "fill"],
  specialise,
  tunedSpace,
  guesses: guessesWithin(tunedSpace, simtShortlist),
  predicate,
  emit: (parameters) => emitSimt(parameters, gemmProduct(parameters)),
  estimateMicros: estimateSimt,
};
