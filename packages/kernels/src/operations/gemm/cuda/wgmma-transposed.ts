/**
 * The instruction's M is 64, and only its N comes in fine steps. With C transposed, those steps lie
 * along the weights, so that a layer of 2,560 by 512 tokens, say, fills the card in tiles of 80 x 128.
 */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { SpaceDefinition } from "@kernelpick/predicates";
import { type GemmProblem, isGated } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant } from "../../../define-variant.js";
import type { KernelCode } from "../../../kernel.js";
import { times } from "../../../source-text.js";
import { guessesWithin } from "../../../spaces.js";
import { inputsOf } from "./inputs.js";
import { gemmProduct } from "./product.js";
import { type Sharing, sharings } from "./schedule.js";
import { transposedShortlist } from "./shortlists.js";
import { emitTiled } from "./tiled-kernel.js";
import { wgmma } from "./wgmma.js";
import { estimateWgmma } from "./wgmma-estimate.js";
import { matrixFeed } from "./wgmma-operands.js";
import { isPacked, type WgmmaParameters, type WgmmaSpecialised } from "./wgmma-plan.js";
import {
  rolesAlongN,
  transposedKernel,
  transposedProblem,
  transposedTiling,
} from "./wgmma-transposing.js";

type Tiling = { readonly tileM: number; readonly tileN: number; readonly sharing: Sharing };
type Parameters = WgmmaSpecialised & Tiling;

/** It cannot ask L2 to evict the weights first. */
const handicap = 1.02;

function tilingOfC(parameters: Parameters): WgmmaParameters {
  return Object.assign({}, parameters, rolesAlongN(parameters.tileN), { clusterM: 1, clusterN: 1 });
}

function emit(parameters: Parameters): KernelCode {
  const tiling = tilingOfC(parameters);
  return emitTiled(transposedKernel(tiling, gemmProduct(parameters), matrixFeed(tiling, true)));
}

function specialise(problem: GemmProblem, device: DeviceInfo): WgmmaSpecialised | undefined {
  const specialised = wgmma.specialise(problem, device);
  const isLayer =
    specialised?.bulkStore &&
    !isGated(problem.activation) &&
    inputsOf(problem).every((input) => input.alongK && !isPacked(input, specialised));
  return isLayer ? specialised : undefined;
}

function tunedSpace({ n }: GemmProblem): SpaceDefinition | undefined {
  if (n <= 48) return undefined;
  return {
    parameters: {
      // `cuda-wgmma` has the multiples of 64.
      tileM: times(11, (index) => 80 + 16 * index).filter((rows) => rows % 64 !== 0),
      tileN: [64, 128, 192, 256],
      sharing: sharings,
    },
    constraints: ["tileN <= 128 or tileM <= 192"],
  };
}

/** A 16-bit linear layer, with the tokens along the instruction's M. */
export const transposedWgmma: DefinedVariant<GemmProblem> = defineVariant<
  GemmProblem,
  WgmmaSpecialised,
  Tiling
>({
  name: "cuda-wgmma-transposed",
  language: "cuda",
  tuned: ["tileM", "tileN", "sharing"],
  specialise,
  tunedSpace,
  guesses: guessesWithin(tunedSpace, transposedShortlist),
  predicate: (parameters) => wgmma.predicate(tilingOfC(parameters)),
  emit,
  estimateMicros: (parameters, problem, device) =>
    handicap *
    estimateWgmma(transposedTiling(tilingOfC(parameters)), transposedProblem(problem), device),
});
