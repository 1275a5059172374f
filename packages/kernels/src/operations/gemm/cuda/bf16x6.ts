/** f32 on Hopper's tensor cores: the warpgroup kernel, on inputs that are split into bf16 parts. */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { and, includes, type SpaceDefinition, satisfies } from "@kernelpick/predicates";
import type { GemmProblem } from "@kernelpick/problem-key";
import type { VariantDefinition } from "../../../define-variant.js";
import type { KernelCode } from "../../../kernel.js";
import { machineOf, memoryMicros } from "../../../machine/machine.js";
import { times } from "../../../source-text.js";
import { guessesWithin } from "../../../spaces.js";
import { partProducts, parts } from "../../../toolkit/cuda/bf16-parts.js";
import { type ParameterLines, scalar } from "../../../toolkit/cuda/entry-point.js";
import { partsFeed, partsProduct } from "./bf16x6-source.js";
import { splitInputs } from "./bf16x6-splitting.js";
import { estimateTiled, softMaximum } from "./estimate.js";
import { inputsOf } from "./inputs.js";
import { placementOf } from "./packing.js";
import { gemmProduct } from "./product.js";
import { fitsIndex, sharings } from "./schedule.js";
import { bf16x6Shortlist } from "./shortlists.js";
import { matchesSignature, type Signature, signatureOf } from "./signature.js";
import { lineBytes, tensorMap } from "./tensor-maps.js";
import { emitTiled } from "./tiled-kernel.js";
import { wgmmaKernel } from "./wgmma.js";
import { planOf, type WgmmaParameters, type WgmmaTiling } from "./wgmma-plan.js";

type Tiling = Pick<WgmmaTiling, "tileM" | "tileN" | "clusterM" | "clusterN" | "sharing">;
type Parameters = Signature & Tiling;

/** In a shorter sum the ordinary cores round less often than the tensor cores truncate. */
const leastDepth = 128;

/** The dense kernel whose ring and warpgroups this one borrows. */
function asBfloat(parameters: Parameters): WgmmaParameters {
  return {
    ...parameters,
    type: "bf16",
    transA: "T",
    transB: "N",
    vectorA: 1,
    vectorB: 1,
    bulkStore: false,
    consumers: parameters.tileM / 64,
    alternate: false,
    resident: 1,
  };
}

function mappedParts(parameters: Parameters): ParameterLines {
  const { tileM, tileN, clusterM, clusterN } = parameters;
  const inputs = inputsOf(parameters);
  return [
    inputs.map((input) => {
      const placement = placementOf(input, true);
      const boxLines = input.outer === "m" ? tileM / clusterN : tileN / clusterM;
      const extents = [placement.leading, input.outer] as const;
      return tensorMap(input.name, placement, extents, { elementBytes: 2, boxLines });
    }),
    inputs.map(({ suffix, stride }) =>
      scalar("int", `batched${suffix}`, `1 if ${stride} != 0 else 0`),
    ),
  ];
}

function emit(parameters: Parameters): KernelCode {
  const { tileM, tileN, clusterM, clusterN } = parameters;
  const clustered = clusterM * clusterN > 1;
  return emitTiled({
    ...wgmmaKernel(asBfloat(parameters), gemmProduct(parameters), partsFeed(clustered), {
      instruction: { mayOverwrite: true },
      definitions: partsProduct(clustered),
      registers: tileN / 2,
    }),
    signature: parameters,
    summary: `GEMM in f32 as six wgmma products of bf16 parts, in tiles of ${tileM} x ${tileN}.`,
    preparations: [splitInputs(parameters)],
    operands: mappedParts(parameters),
  });
}

function tunedSpace(): SpaceDefinition {
  return {
    parameters: {
      tileM: [64, 128, 192],
      tileN: times(12, (index) => 16 * (index + 1)),
      clusterM: [1, 2],
      clusterN: [1, 2],
      sharing: [...sharings, "pair"],
    },
    constraints: [
      // A thread holds the totals and one step's sums.
      "tileN <= (128 if tileM == 192 else 192)",
      "clusterM * clusterN <= (1 if sharing == 'pair' else 2)",
    ],
  };
}

function estimateMicros(parameters: Parameters, problem: GemmProblem, device: DeviceInfo): number {
  const { tileM, tileN, clusterM, clusterN } = parameters;
  const { schedule, paired } = planOf(asBfloat(parameters));
  const machine = machineOf(device);
  const multiplying = partProducts * 4 * softMaximum(tileN / 2, 16 + tileN / 4);
  const costs = {
    step: 0.92 * (tileM / 64) * multiplying,
    stepLatency: multiplying + 100 + tileN,
    stepBytes: 0.5 * parts * lineBytes * (tileM / clusterN + tileN / clusterM),
    piece: 450 + tileM * tileN * (paired ? 0.4 : 0.25),
    partial: 72 + 0.08 * tileM * tileN,
    occupancy: 1,
  };
  const elements = (problem.m + problem.n) * problem.k * problem.batch;
  const splitting = machine.launchMicros + memoryMicros((4 + 2 * parts) * elements, machine);
  return splitting + estimateTiled(schedule, costs, problem, device);
}

export const bf16x6: VariantDefinition<GemmProblem, Signature, Tiling> = {
  name: "cuda-bf16x6",
  language: "cuda",
  tuned: ["tileM", "tileN", "clusterM", "clusterN", "sharing"],
  specialise: (problem, device) =>
    problem.type === "f32" && problem.k >= leastDepth && device.features.includes("wgmma")
      ? signatureOf(problem, device)
      : undefined,
  tunedSpace,
  guesses: guessesWithin(tunedSpace, bf16x6Shortlist),
  predicate: (parameters) =>
    and(
      matchesSignature(parameters),
      includes("device.features", "wgmma"),
      satisfies(`${leastDepth} <= k < ${2 ** 29} and alpha != 0`),
      fitsIndex(parameters),
    ),
  emit,
  estimateMicros,
};
