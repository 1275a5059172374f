import type { DeviceInfo } from "@kernelpick/gpu-backend";
import {
  and,
  holds,
  includes,
  type Predicate,
  type SpaceDefinition,
  satisfies,
} from "@kernelpick/predicates";
import { elementBytes, type GemmProblem, isGated } from "@kernelpick/problem-key";
import type { VariantDefinition } from "../../../define-variant.js";
import type { KernelCode } from "../../../kernel.js";
import { code, times } from "../../../source-text.js";
import { guessesWithin } from "../../../spaces.js";
import { clusterBarriers, memoryBarriers, warpgroupTeam } from "../../../toolkit/cuda/barriers.js";
import { narrowPair } from "../../../toolkit/cuda/elements.js";
import { constants, type Parameter, scalar } from "../../../toolkit/cuda/entry-point.js";
import { storeTransposed } from "../../../toolkit/cuda/mma.js";
import { broadcastBox, loadBox, storeBox, tensorMaps } from "../../../toolkit/cuda/tma.js";
import {
  productGroups,
  registerTransfers,
  type WarpgroupProduct,
  warpgroupProduct,
} from "../../../toolkit/cuda/wgmma.js";
import { estimatePacking, estimateTiled, softMaximum } from "./estimate.js";
import { allowsVector, type Input, inputsOf, vectorFor, widestVector } from "./inputs.js";
import { writeMatrixSums } from "./matrix-sums.js";
import { packing, placementOf } from "./packing.js";
import { packingAlongK } from "./packing-along-k.js";
import { gemmProduct, type Product } from "./product.js";
import { fitsIndex, sharings } from "./schedule.js";
import { wgmmaShortlist } from "./shortlists.js";
import { matchesSignature, signatureOf } from "./signature.js";
import {
  allowsBulkStore,
  isMappable,
  lineBytes,
  mappedVector,
  resultMap,
  tensorMap,
} from "./tensor-maps.js";
import { emitTiled, type TiledKernel } from "./tiled-kernel.js";
import { consumerLayout, consumerProduct, outbox } from "./wgmma-consumer.js";
import {
  type Extras,
  isPacked,
  mappedInputsOf,
  planOf,
  type WgmmaParameters,
  type WgmmaSpecialised,
  type WgmmaTiling,
} from "./wgmma-plan.js";
import { type Feed, matrixFeed, producer, stageRing, swizzledTiles } from "./wgmma-producer.js";
import { wgmmaBody } from "./wgmma-source.js";

export function mappedInput(input: Input, parameters: WgmmaParameters): Parameter[] {
  const { tileM, tileN, clusterM, clusterN } = parameters;
  const [outer, sharers] = input.outer === "m" ? [tileM, clusterN] : [tileN, clusterM];
  const placement = placementOf(input, isPacked(input, parameters));
  const boxLines = (input.alongK ? outer : lineBytes / 2) / sharers;
  const box = { elementBytes: elementBytes(parameters.type) as 1 | 2 | 4, boxLines };
  return [
    tensorMap(input.name, placement, [input.contiguous, input.lines], box),
    scalar("int", `batched${input.suffix}`, `1 if ${input.stride} != 0 else 0`),
  ];
}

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
  const { threads, strips, stages, clustered, blocksPerWorker } = plan;
  const inputs = mappedInputsOf(parameters);
  const teams = blocksPerWorker * (alternate ? 1 : consumers);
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

      ${loadBox(3)}

      ${clustered && [clusterBarriers, broadcastBox(3)].join("\n\n")}

      ${bulkStore && [narrowPair(parameters.typeC), storeTransposed, storeBox(3)].join("\n\n")}

      ${plan.registers && registerTransfers}

      ${productGroups}

      ${warpgroupProduct(instruction)}

      ${stageRing}

      ${producer(clustered, feed)}

      ${consumerLayout}

      ${multiplier.definitions ?? consumerProduct(clustered)}

      ${multiplier.epilogue?.definitions ?? (bulkStore ? outbox : writeMatrixSums)}`,
    body: wgmmaBody({ ...plan, store: multiplier.epilogue?.store }, product, feed),
    threads,
    occupancy: parameters.resident,
    sharedBytes: plan.sharedBytes,
    blocksPerWorker,
  };
}

function emit(parameters: WgmmaParameters): KernelCode {
  const { type, bulkStore } = parameters;
  const inputs = mappedInputsOf(parameters);
  const mapC = resultMap({ buffer: "c", leading: "ldc", stride: "strideC" });
  return emitTiled({
    ...wgmmaKernel(parameters, gemmProduct(parameters), matrixFeed(planOf(parameters).clustered)),
    preparations: inputsOf(parameters)
      .filter((input) => isPacked(input, parameters))
      .map((input) =>
        type === "tf32"
          ? packingAlongK(input, parameters)
          : packing(input, vectorFor(input, parameters), parameters),
      ),
    operands: [
      ...inputs.map((input) => mappedInput(input, parameters)),
      ...(bulkStore ? [[mapC]] : []),
    ],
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
    isShort &&
    problem.typeC === problem.type &&
    !isGated(problem.activation) &&
    holds(allowsBulkStore, problem);
  return Object.assign(signature, { vectorA: vector(a), vectorB: vector(b), bulkStore });
}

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
    ...(parameters.bulkStore ? [allowsBulkStore] : []),
    fitsIndex(parameters),
  );
}

export function estimateWgmma(
  parameters: WgmmaParameters,
  problem: GemmProblem,
  device: DeviceInfo,
): number {
  const { tileM, tileN, clusterM, clusterN, alternate, resident, bulkStore } = parameters;
  const { schedule, stages, clustered } = planOf(parameters);
  const [a, b] = inputsOf(parameters);
  // A line that starts within a sector costs the TMA nearly two.
  const fetched = (input: Input): number =>
    lineBytes * (isPacked(input, parameters) || problem[input.leading] % 16 === 0 ? 1 : 1.86);
  const stepBytes = (tileM / clusterN) * fetched(a) + (tileN / clusterM) * fetched(b);
  // Every byte moved costs power, and so clock speed, even when the products hide it.
  const moving = 0.08 * (tileM + tileN) + 0.00036 * stepBytes;
  const storing = 450 + tileM * tileN * (bulkStore ? 0.052 : 0.37);
  const costs = {
    step: (tileM / 16) * softMaximum(tileN / 2, 8 + tileN / 3) + moving,
    stepLatency: 97 + 1140 / (stages - 1),
    // The TMA gets more out of L2 than threads do.
    stepBytes: 0.69 * stepBytes,
    piece: alternate ? 0.2 * storing : storing,
    partial: 72 + 0.08 * tileM * tileN,
    occupancy: 1,
  };
  const packed = [a, b].filter((input) => isPacked(input, parameters));
  const starting =
    (resident > 1 ? 0.3 : 0.7) + (clustered ? 0.12 : 0) + (alternate ? storing / 1500 : 0);
  return (
    starting +
    estimateTiled(schedule, costs, problem, device) +
    estimatePacking(packed, problem, device)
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
  tunedSpace: wgmmaSpace,
  guesses: guessesWithin(wgmmaSpace, wgmmaShortlist),
  predicate,
  emit,
  estimateMicros: estimateWgmma,
};
