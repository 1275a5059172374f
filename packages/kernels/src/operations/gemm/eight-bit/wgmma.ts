import type { DeviceInfo } from "@kernelpick/gpu-backend";
import {
  always,
  and,
  holds,
  includes,
  type Predicate,
  type SpaceDefinition,
  satisfies,
} from "@kernelpick/predicates";
import { elementBytes, type GemmProblem } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant } from "../../../define-variant.js";
import type { KernelCode } from "../../../kernel.js";
import { code } from "../../../source-text.js";
import { guessesWithin, table } from "../../../spaces.js";
import { fitsIndex, sharings } from "../cuda/schedule.js";
import { allowsBulkStore } from "../cuda/tensor-maps.js";
import { emitTiled } from "../cuda/tiled-kernel.js";
import { type Multiplier, wgmma, wgmmaKernel, wgmmaSpace } from "../cuda/wgmma.js";
import { consumerProduct } from "../cuda/wgmma-consumer.js";
import { estimateWgmma } from "../cuda/wgmma-estimate.js";
import { mappedOperands, matrixFeed } from "../cuda/wgmma-operands.js";
import { outboxFor } from "../cuda/wgmma-outbox.js";
import type { WgmmaTiling } from "../cuda/wgmma-plan.js";
import type { Feed } from "../cuda/wgmma-producer.js";
import { byteProduct, estimateLineSums, preparationsOf } from "./product.js";
import { alongK, matchesSignature, signatureOf } from "./signature.js";
import { estimatePromoting } from "./wgmma-estimate.js";
import type { ByteSpecialised, ByteTiling } from "./wgmma-parameters.js";
import { promotingProduct } from "./wgmma-promotion.js";
import { type ScaledTile, stagedBytes, stagingFeed, tokensAlongN } from "./wgmma-scales.js";

type Parameters = ByteSpecialised & ByteTiling;
type Clusters = Pick<WgmmaTiling, "clusterM" | "clusterN">;

/** What a consumer's thread has for sums and scales. */
function registersFor({ consumers, resident }: WgmmaTiling): number {
  if (consumers * resident === 4) return 64;
  return consumers === 3 || resident === 2 ? 136 : 208;
}

export function isClustered({ clusterM, clusterN }: Clusters): boolean {
  return clusterM * clusterN > 1;
}

function tileOf({ tileM, tileN }: WgmmaTiling): ScaledTile {
  return { rows: tileM, columns: tileN, transposed: false };
}

/** Integers become floats before they go to the dense outbox. */
function integerEpilogue(parameters: Parameters): Multiplier["epilogue"] {
  return {
    definitions: code`
      namespace dense {

      ${outboxFor(parameters)}

      }  // namespace dense

      using dense::Outbox;`,
    store: code`
      float restored[Layout::COUNT];
      result.restore<Layout>(restored, sums, piece.batch, row + Layout::firstRow(), column + Layout::firstColumn());
      #pragma unroll
      for (float& value : restored) value *= alpha;
      result.finish<Layout>(restored, row + Layout::firstRow());
      outbox.send(mapC, restored, piece.batch, row, column);`,
  };
}

function multiplierOf(parameters: Parameters): Multiplier {
  const { type, typeA, scales, tileM, tileN, consumers, stepSets } = parameters;
  if (type !== "f8") {
    const definitions = code`
      __device__ void pinSum(int& sum) { asm volatile("" : "+r"(sum) :: "memory"); }

      ${consumerProduct(isClustered(parameters))}`;
    const epilogue = parameters.bulkStore ? integerEpilogue(parameters) : undefined;
    return { instruction: { typeA }, definitions, epilogue };
  }
  const scaled = scales === "block";
  const spare = registersFor(parameters) - ((tileM / 64 / consumers + stepSets) * tileN) / 2;
  const earlyColumns = scaled ? Math.min(tileN, 4 * spare) : 0;
  const scaling = scaled ? tokensAlongN(earlyColumns) : undefined;
  return {
    instruction: { mayOverwrite: true },
    definitions: promotingProduct({ clustered: isClustered(parameters), stepSets, scaling }),
    registers: (stepSets * tileN) / 2 + earlyColumns / 4,
    stageBytes: scaled ? stagedBytes(tileOf(parameters)) : 0,
  };
}

function feedOf(parameters: Parameters): Feed {
  const feed = matrixFeed({ ...parameters, ...alongK });
  if (parameters.scales === "block") return stagingFeed(feed, tileOf(parameters));
  if (parameters.scales === "none") return feed;
  const [rows, columns] = parameters.scales === "row" ? ["m", "n"] : ["1", "1"];
  return {
    ...feed,
    definitions: code`
      // Brings a tile's scales to L2, so that the epilogue does not wait for memory.
      __device__ void prefetchScales(const float* scales, int first, int count, int length) {
        const int last = min(first + count, length) - 1;
        for (int at = min(first, last) / 32 * 32; at <= last; at += 32) asm volatile("prefetch.global.L2 [%0];" :: "l"(scales + at));
      }`,
    parameters: `${feed.parameters}, const float* scaleA, const float* scaleB, int2 lengths`,
    arguments: `${feed.arguments}, scaleA, scaleB, {${rows}, ${columns}}`,
    loads: code`
      ${feed.loads}
      if (step == 0 && piece.batch == 0) {
        prefetchScales(scaleA, row, TILE_M, lengths.x);
        prefetchScales(scaleB, column, TILE_N, lengths.y);
      }`,
  };
}

function emit(parameters: Parameters): KernelCode {
  const asRead = { ...parameters, ...alongK };
  return emitTiled({
    ...wgmmaKernel(asRead, byteProduct(parameters), feedOf(parameters), multiplierOf(parameters)),
    preparations: preparationsOf(parameters),
    operands: mappedOperands(asRead),
  });
}

export function specialiseBytes(
  problem: GemmProblem,
  device: DeviceInfo,
): ByteSpecialised | undefined {
  const signature = device.features.includes("wgmma") && signatureOf(problem, device);
  if (!signature) return undefined;
  const isShort = elementBytes(problem.typeC) === 2;
  const bulkStore = isShort && holds(allowsBulkStore(problem), problem);
  return Object.assign(signature, { bulkStore });
}

function tunedSpace(problem: GemmProblem): SpaceDefinition {
  const { parameters, constraints = [] } = wgmmaSpace({ ...problem, ...alongK });
  if (problem.type !== "f8") return { parameters: { ...parameters, stepSets: [1] }, constraints };
  // A consumer's sums of one step need registers too, and another's products must hide their promotion.
  const registers = "(tileM / 64 / consumers + stepSets) * tileN / 2";
  return {
    parameters: {
      ...parameters,
      alternate: [false],
      sharing: [...sharings, "pair"],
      stepSets: [1, 2],
    },
    constraints: [
      ...constraints,
      `${registers} <= (48 if consumers * resident == 4 else 128 if consumers == 3 or resident == 2 else 192)`,
      "stepSets == 1 or tileM == 64 * consumers",
      "sharing != 'pair' or clusterM * clusterN * resident == 1",
    ],
  };
}

export function bytePredicate(
  parameters: ByteSpecialised & Pick<WgmmaTiling, "tileM" | "tileN">,
): Predicate {
  return and(
    matchesSignature(parameters),
    includes("device.features", "wgmma"),
    // A tensor map cannot be empty.
    satisfies("k > 0 and alpha != 0"),
    parameters.bulkStore ? allowsBulkStore(parameters) : always,
    fitsIndex(parameters),
  );
}

function estimateMicros(parameters: Parameters, problem: GemmProblem, device: DeviceInfo): number {
  return parameters.type === "f8"
    ? estimatePromoting(parameters, problem, device, parameters.scales === "block")
    : estimateWgmma(parameters, problem, device) + estimateLineSums(problem, device);
}

const shortlist = table(
  "tileM tileN consumers alternate clusterM clusterN resident sharing",
  [256, 128, 2, false, 1, 2, 1, "none"],
  [192, 128, 3, false, 1, 2, 1, "split"],
  [128, 128, 2, false, 1, 2, 1, "none"],
  [128, 128, 2, false, 1, 2, 1, "split"],
  [128, 96, 2, false, 2, 1, 1, "none"],
  [192, 64, 3, false, 1, 2, 1, "none"],
  [128, 64, 2, false, 1, 2, 1, "none"],
  [128, 64, 2, false, 1, 1, 1, "none"],
  [128, 64, 2, false, 1, 1, 1, "split"],
  [128, 32, 2, false, 1, 1, 1, "none"],
  [128, 16, 2, false, 1, 1, 1, "none"],
  [64, 64, 1, false, 1, 1, 1, "none"],
  [64, 64, 1, false, 1, 1, 1, "pair"],
  [64, 32, 1, false, 1, 2, 1, "none"],
  [64, 32, 1, false, 1, 1, 1, "split"],
  [64, 32, 1, false, 1, 1, 1, "pair"],
  [64, 16, 1, false, 1, 1, 2, "none"],
  [64, 16, 1, false, 1, 1, 2, "split"],
  [64, 16, 1, false, 1, 1, 1, "pair"],
).flatMap((tiling) => [2, 1].map((stepSets) => ({ ...tiling, stepSets })));

/** 8-bit factors in Hopper's warpgroup kernel. The tokens, which may be few, lie along the instruction's N. */
export const byteWgmma: DefinedVariant<GemmProblem> = defineVariant<
  GemmProblem,
  ByteSpecialised,
  ByteTiling
>({
  name: "cuda-8bit-wgmma",
  language: "cuda",
  tuned: [...wgmma.tuned, "stepSets"],
  specialise: specialiseBytes,
  tunedSpace,
  guesses: guessesWithin(tunedSpace, shortlist),
  predicate: bytePredicate,
  emit,
  estimateMicros,
});
