/**
 * With many tokens along the instruction's N, each step's scales take longer to read and apply
 * than its products do to run. This variant computes Cᵀ = op(B)ᵀ · op(A)ᵀ, in which a thread needs few.
 */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { SpaceDefinition } from "@kernelpick/predicates";
import { type GemmProblem, isGated } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant } from "../../../define-variant.js";
import type { KernelCode } from "../../../kernel.js";
import { times } from "../../../source-text.js";
import { guessesWithin, table } from "../../../spaces.js";
import { sharings } from "../cuda/schedule.js";
import { emitTiled } from "../cuda/tiled-kernel.js";
import type { Multiplier } from "../cuda/wgmma.js";
import { matrixFeed } from "../cuda/wgmma-operands.js";
import {
  rolesAlongN,
  transposedKernel,
  transposedProblem,
  transposedTiling,
} from "../cuda/wgmma-transposing.js";
import { byteProduct, preparationsOf } from "./product.js";
import { alongK } from "./signature.js";
import { bytePredicate, isClustered, specialiseBytes } from "./wgmma.js";
import { estimatePromoting } from "./wgmma-estimate.js";
import type { ByteSpecialised, ByteTiling } from "./wgmma-parameters.js";
import { promotingProduct } from "./wgmma-promotion.js";
import { stagedBytes, stagingFeed, tokensAlongM } from "./wgmma-scales.js";

type Tiling = Pick<
  ByteTiling,
  "tileM" | "tileN" | "clusterM" | "clusterN" | "sharing" | "stepSets"
>;
type Parameters = ByteSpecialised & Tiling;

function tilingOfC(parameters: Parameters): ByteSpecialised & ByteTiling {
  return { ...parameters, ...alongK, ...rolesAlongN(parameters.tileN) };
}

function multiplierOf(parameters: Parameters): Multiplier {
  const { tileM: rows, tileN: columns, stepSets } = parameters;
  return {
    instruction: { mayOverwrite: true },
    definitions: promotingProduct({
      clustered: isClustered(parameters),
      stepSets,
      scaling: tokensAlongM,
    }),
    registers: (stepSets * rows) / 2,
    stageBytes: stagedBytes({ rows, columns, transposed: true }),
  };
}

function emit(parameters: Parameters): KernelCode {
  const tiling = tilingOfC(parameters);
  const tile = { rows: parameters.tileM, columns: parameters.tileN, transposed: true };
  const feed = stagingFeed(matrixFeed(tiling, true), tile);
  return emitTiled({
    ...transposedKernel(tiling, byteProduct(parameters), feed, multiplierOf(parameters)),
    preparations: preparationsOf(parameters),
  });
}

function specialise(problem: GemmProblem, device: DeviceInfo): ByteSpecialised | undefined {
  const specialised = problem.scales === "block" ? specialiseBytes(problem, device) : undefined;
  return specialised && isGated(problem.activation)
    ? Object.assign(specialised, { bulkStore: false })
    : specialised;
}

function tunedSpace({ n }: GemmProblem): SpaceDefinition | undefined {
  if (n <= 32) return undefined;
  return {
    parameters: {
      tileM: times(9, (index) => 64 + 16 * index),
      tileN: [64, 128, 192, 256],
      clusterM: [1, 2],
      clusterN: [1, 2],
      sharing: sharings,
      stepSets: [1, 2],
    },
    constraints: [
      "((2 if tileN == 256 else 1) + stepSets) * tileM / 2 <= (128 if tileN == 192 else 192)",
      "stepSets == 1 or tileN < 256",
      "clusterM * clusterN < 4 or tileM * tileN <= 128 * 128",
    ],
  };
}

const shortlist = table(
  "tileM tileN clusterM clusterN sharing stepSets",
  [128, 256, 2, 1, "none", 1],
  [112, 256, 2, 1, "none", 1],
  [128, 192, 2, 1, "split", 1],
  [128, 128, 1, 2, "none", 2],
  [128, 128, 1, 2, "split", 2],
  [96, 128, 2, 1, "none", 2],
  [128, 64, 1, 2, "none", 2],
);

/** fp8 with blocks' scales, and with the tokens along the instruction's M. */
export const transposedWgmma: DefinedVariant<GemmProblem> = defineVariant<
  GemmProblem,
  ByteSpecialised,
  Tiling
>({
  name: "cuda-8bit-wgmma-transposed",
  language: "cuda",
  tuned: ["tileM", "tileN", "clusterM", "clusterN", "sharing", "stepSets"],
  specialise,
  tunedSpace,
  guesses: guessesWithin(tunedSpace, shortlist),
  predicate: bytePredicate,
  emit,
  estimateMicros: (parameters, problem, device) =>
    estimatePromoting(
      transposedTiling(tilingOfC(parameters)),
      transposedProblem(problem),
      device,
      false,
    ),
});
