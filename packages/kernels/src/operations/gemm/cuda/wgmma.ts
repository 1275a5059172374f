import type { DeviceInfo } from "@kernelpick/gpu-backend";
import {
  and,
  holds,
  includes,
  type Predicate,
  type SpaceDefinition,
  satisfies,
} from "@kernelpick/predicates";
import { elementBytes, type GemmProblem } from "@kernelpick/problem-key";
import type { VariantDefinition } from "../../../define-variant.js";
import type { KernelCode } from "../../../kernel.js";
import { code, times } from "../../../source-text.js";
import { guessesWithin } from "../../../spaces.js";
import { clusterBarriers, memoryBarriers, warpgroupTeam } from "../../../toolkit/cuda/barriers.js";
import { narrowPair } from "../../../toolkit/cuda/elements.js";
import { constants } from "../../../toolkit/cuda/entry-point.js";
import { storeTransposed } from "../../../toolkit/cuda/mma.js";
import {
  broadcastBox,
  evictFirst,
  loadBox,
  storeBox,
  tensorMaps,
} from "../../../toolkit/cuda/tma.js";
import {
  productGroups,
  registerTransfers,
  type WarpgroupProduct,
  warpgroupProduct,
} from "../../../toolkit/cuda/wgmma.js";
import { allowsVector, type Input, inputsOf, vectorFor, widestVector } from "./inputs.js";
import { writeMatrixSums } from "./matrix-sums.js";
import { packing } from "./packing.js";
import { packingAlongK } from "./packing-along-k.js";
import { gemmProduct, type Product } from "./product.js";
import { fitsIndex, sharings } from "./schedule.js";
import { wgmmaShortlist } from "./shortlists.js";
import { matchesSignature, signatureOf } from "./signature.js";
import { allowsBulkStore, isMappable, lineBytes, mappedVector } from "./tensor-maps.js";
import { emitTiled, type TiledKernel } from "./tiled-kernel.js";
import { consumerLayout, consumerProduct } from "./wgmma-consumer.js";
import { estimateWgmma } from "./wgmma-estimate.js";
import { mappedOperands, matrixFeed } from "./wgmma-operands.js";
import { outboxFor } from "./wgmma-outbox.js";
import { pairExchange } from "./wgmma-pair.js";
import {
  type Extras,
  isPacked,
  mappedInputsOf,
  planOf,
  type WgmmaParameters,
  type WgmmaSpecialised,
  type WgmmaTiling,
} from "./wgmma-plan.js";
import { type Feed, producer, stageRing, swizzledTiles } from "./wgmma-producer.js";
import { wgmmaBody } from "./wgmma-source.js";

/** How the consumers multiply, where that is not as in a dense product. */
export interface Multiplier extends Extras {
  readonly instruction?: Partial<WarpgroupProduct>;
  /** Defines `multiplyPiece`. */
  readonly definitions?: string;
  /** Stores sums that lie in another way. Where the TMA writes C, it defines an `Outbox`. */
  readonly epilogue?: { readonly definitions: string; readonly store: string };
}

export function wgmmaKernel(
  parameters: WgmmaParameters,
  product: Product,
  feed: Feed,
  multiplier: Multiplier = {},
): TiledKernel {
  const { tileM, tileN, consumers, alternate, clusterM, clusterN, bulkStore, type } = parameters;
  const plan = planOf(parameters, multiplier);
  const { threads, strips, stages, clustered, paired, blocksPerWorker } = plan;
  const inputs = mappedInputsOf(parameters);
  const teams = clusterM * clusterN * (alternate ? 1 : consumers);
  const loads = (hasPolicy: boolean): string => code`
    ${loadBox(3, hasPolicy)}

    ${clustered && broadcastBox(3, hasPolicy)}`;
  const instruction = {
    name: "startProduct",
    type,
    columns: tileN,
    transposeA: "!TileA::ALONG_K",
    transposeB: "!TileB::ALONG_K",
    ...multiplier.instruction,
  };
  return {
    signature: parameters,
    product,
    schedule: plan.schedule,
    summary: `${product.title} with wgmma: the copy engine feeds tiles of ${tileM} x ${tileN} to warpgroups that stay resident.`,
    constants: constants(
      { TILE_M: tileM, TILE_N: tileN, TILE_K: plan.schedule.tileK, STAGES: stages },
      { CLUSTER_M: clusterM, CLUSTER_N: clusterN, CONSUMERS: consumers, STRIPS: strips },
      { THREADS: threads, TEAMS: teams, OUTBOX_BYTES: plan.outboxBytes },
    ),
    team: warpgroupTeam,
    teams,
    partialBytes: blocksPerWorker * tileM * tileN * 4,
    definitions: code`
      ${swizzledTiles}

      using TileA = SwizzledTile<TILE_M, ${`${inputs[0].alongK}`}, CLUSTER_N>;
      using TileB = SwizzledTile<TILE_N, ${`${inputs[1].alongK}`}, CLUSTER_M>;

      ${memoryBarriers}

      ${tensorMaps}

      ${blocksPerWorker > 1 && clusterBarriers}

      ${loads(false)}

      ${feed.hasPolicy && [evictFirst, loads(true)].join("\n\n")}

      ${bulkStore && [narrowPair(parameters.typeC), storeTransposed, storeBox(3)].join("\n\n")}

      ${plan.registers && registerTransfers}

      ${productGroups}

      ${warpgroupProduct(instruction)}

      ${stageRing}

      ${producer(clustered, feed)}

      ${consumerLayout}

      ${multiplier.definitions ?? consumerProduct(clustered)}

      ${paired && pairExchange}

      ${multiplier.epilogue?.definitions ?? (bulkStore ? outboxFor(parameters) : writeMatrixSums)}`,
    body: wgmmaBody({ ...plan, store: multiplier.epilogue?.store }, product, feed),
    threads,
    occupancy: parameters.resident,
    sharedBytes: plan.sharedBytes,
    blocksPerWorker,
  };
}

function emit(parameters: WgmmaParameters): KernelCode {
  const { type } = parameters;
  return emitTiled({
    ...wgmmaKernel(parameters, gemmProduct(parameters), matrixFeed(parameters)),
    preparations: inputsOf(parameters)
      .filter((input) => isPacked(input, parameters))
      .map((input) =>
        type === "tf32"
          ? packingAlongK(input, parameters)
          : packing(
              input,
              vectorFor(input, parameters),
              parameters,
              input.alongK ? undefined : lineBytes,
            ),
      ),
    operands: mappedOperands(parameters),
  });
}

function specialise(problem: GemmProblem, device: DeviceInfo): WgmmaSpecialised | undefined {
  const isShort = elementBytes(problem.type) === 2;
  const signature = (isShort || problem.type === "tf32") && signatureOf(problem, device);
  if (!signature || !device.features.includes("wgmma")) return undefined;
  const [a, b] = mappedInputsOf(problem);
  const vector = (input: Input): number => {
    if (!isShort) return 1;
    return holds(isMappable(input), problem) ? mappedVector : widestVector(input, problem);
  };
  const bulkStore =
    isShort && problem.typeC === problem.type && holds(allowsBulkStore(problem), problem);
  return Object.assign(signature, { vectorA: vector(a), vectorB: vector(b), bulkStore });
}

/** The tilings of every kernel that is built on this one. */
export function wgmmaSpace(problem: GemmProblem): SpaceDefinition {
  const [, b] = mappedInputsOf(problem);
  const accumulators = "tileM * tileN / 128 / (1 if alternate else consumers)";
  return {
    parameters: {
      tileM: [64, 128, 192, 256],
      // B that runs along n comes in strips of 64.
      tileN: b.alongK ? times(16, (index) => 16 * (index + 1)) : [64, 128, 192, 256],
      consumers: [1, 2, 3],
      alternate: [false, true],
      clusterM: [1, 2],
      clusterN: [1, 2],
      resident: [1, 2],
      sharing: sharings,
    },
    constraints: [
      "consumers == 2 and tileM <= 128 if alternate else consumers == (2 if tileM == 256 else tileM / 64)",
      `(64 if alternate else 0) <= ${accumulators} <= (96 if consumers == 3 else 192)`,
      "clusterM * clusterN < 4 or tileM * tileN <= 128 * 128 and not alternate",
      "resident == 1 or not alternate and tileM + tileN <= 192",
    ],
  };
}

/** Adds those for sizes that would leave multiprocessors idle, or much of a tile empty. */
function tunedSpace(problem: GemmProblem): SpaceDefinition {
  const { parameters, constraints = [] } = wgmmaSpace(problem);
  const [, b] = mappedInputsOf(problem);
  const between = b.alongK ? times(11, (index) => 56 + 16 * index) : [];
  const widths = [...(parameters.tileN as number[]), ...between];
  return {
    parameters: {
      ...parameters,
      tileN: widths.sort((first, second) => first - second),
      clusterM: [1, 2, 4],
      sharing: [...sharings, "pair"],
    },
    constraints: [
      ...constraints,
      "clusterM < 4 or clusterN * resident == 1 and tileN <= (160 if tileM == 64 else 112) and not alternate",
      "sharing != 'pair' or clusterM * clusterN * resident == 1 and not alternate",
    ],
  };
}

function predicate(parameters: WgmmaParameters): Predicate {
  return and(
    matchesSignature(parameters),
    includes("device.features", "wgmma"),
    // A tensor map cannot be empty.
    satisfies("k > 0 and alpha != 0"),
    ...inputsOf(parameters).map((input) =>
      isPacked(input, parameters)
        ? allowsVector(input, vectorFor(input, parameters))
        : isMappable(input),
    ),
    ...(parameters.bulkStore ? [allowsBulkStore(parameters)] : []),
    fitsIndex(parameters),
  );
}

/** Hopper's warpgroup products, fed by its TMA. */
export const wgmma: VariantDefinition<GemmProblem, WgmmaSpecialised, WgmmaTiling> = {
  name: "cuda-wgmma",
  language: "cuda",
  tuned: [
    "tileM",
    "tileN",
    "consumers",
    "alternate",
    "clusterM",
    "clusterN",
    "resident",
    "sharing",
  ],
  specialise,
  tunedSpace,
  guesses: guessesWithin(tunedSpace, wgmmaShortlist),
  predicate,
  emit,
  estimateMicros: estimateWgmma,
};
