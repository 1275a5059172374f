import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { and, type Predicate } from "@kernelpick/predicates";
import type { AttentionProblem } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant } from "../../../define-variant.js";
import type { KernelCode } from "../../../kernel.js";
import { registersPerUnit } from "../../../machine/machine.js";
import { code } from "../../../source-text.js";
import { sizesCovering } from "../../../spaces.js";
import { memoryBarriers, warpgroupTeam } from "../../../toolkit/cuda/barriers.js";
import {
  argumentsOf,
  buffer,
  constants,
  entryPoint,
  scalar,
} from "../../../toolkit/cuda/entry-point.js";
import { prelude } from "../../../toolkit/cuda/prelude.js";
import { loadBox, tensorMaps } from "../../../toolkit/cuda/tma.js";
import {
  alignmentBytes,
  productGroups,
  registerTransfers,
  sharedRoomOf,
  tileDescriptors,
  warpgroupProduct,
} from "../../../toolkit/cuda/wgmma.js";
import { estimateBlocks } from "../estimate.js";
import { isDecoding, type Signature } from "../signature.js";
import { commonParameters, gathered, isMappable, mapOf } from "./parameters.js";
import {
  type MatrixSignature,
  matchesMatrixSignature,
  paddedSize,
  sizeConstants,
  specialiseFor,
} from "./signature.js";
import { softmaxStrip } from "./softmax.js";
import { consumer, producer, type Roles, rings, wgmmaBody } from "./wgmma-source.js";
import { sectionSizes, workOrder, workParameters } from "./work.js";

type Tiling = {
  /** The warpgroups that multiply, 64 rows each. */
  readonly consumers: number;
  readonly tileKeys: number;
  /** Whether the consumers start their products in turn. */
  readonly alternate: boolean;
  /** The blocks that share a multiprocessor. */
  readonly resident: number;
};

type Parameters = MatrixSignature & Tiling;

const barrierBytes = 256;
const slots = { least: 3, ample: 4, most: 8 };
const inputs = ["q", "k", "v"] as const;

/** How the registers are shared out, by consumers and resident blocks. */
const registerShares: Readonly<Record<string, Roles["registers"]>> = {
  "1,2": { producer: 32, consumer: 224 },
  "1,3": { producer: 24, consumer: 136 },
  "2,1": { producer: 24, consumer: 240 },
  "3,1": { producer: 32, consumer: 160 },
};

interface Plan extends Roles {
  readonly tileRows: number;
  readonly threads: number;
  readonly querySlots: number;
  readonly keySlots: number;
  readonly sharedBytes: number;
}

function planOf(parameters: Signature & Tiling): Plan {
  const { headSize, valueSize, consumers, tileKeys, resident, alternate, lengths } = parameters;
  const tileRows = 64 * consumers;
  const queryBytes = 128 * tileRows * Math.ceil(headSize / 64);
  const keyBytes = 128 * tileKeys * Math.ceil(Math.max(headSize, valueSize) / 64);
  const room = sharedRoomOf(resident) - barrierBytes;
  const slotsBeside = (querySlots: number): number =>
    Math.min(slots.most, Math.floor((room - querySlots * queryBytes) / keyBytes));
  const querySlots = slotsBeside(2) >= slots.ample ? 2 : 1;
  const keySlots = slotsBeside(querySlots);
  const registers = registerShares[`${consumers},${resident}`];
  return {
    ...{ tileRows, querySlots, keySlots, registers, alternate, lengths },
    threads: 128 * consumers + (registers ? 128 : 32),
    sharedBytes: alignmentBytes + querySlots * queryBytes + keySlots * keyBytes + barrierBytes,
  };
}

function emit(parameters: Parameters): KernelCode {
  const { consumers, tileKeys, resident, type, overlap, lengths, valueSize } = parameters;
  const plan = planOf(parameters);
  const { tileRows, threads } = plan;
  const isUneven = "1 if (causal or window or lengths) and tiles > blocks else 0";
  const given = [
    inputs.map((name) => scalar("int", `${name}Offset`)),
    ...commonParameters(parameters),
    workParameters("group"),
    [scalar("int", "tiles"), scalar("int", "isUneven", isUneven), buffer("unsigned*", "drawn")],
  ];
  const problem = gathered("Problem", given);
  const lines = [
    ...inputs.map((name) => [mapOf(name, name === "q" ? tileRows : tileKeys)]),
    ...given,
  ];
  const source = code`
    // Attention with wgmma: the TMA feeds tiles of ${tileRows} queries and ${tileKeys} keys to warpgroups that stay resident.
    ${prelude({ type, overlap })}

    ${constants(
      sizeConstants(parameters),
      { TILE_ROWS: tileRows, TILE_KEYS: tileKeys, CONSUMERS: consumers, THREADS: threads },
      { QUERY_SLOTS: plan.querySlots, KEY_SLOTS: plan.keySlots },
    )}

    ${memoryBarriers}

    ${lengths && warpgroupTeam}

    ${tensorMaps}

    ${loadBox(4)}

    ${plan.registers && registerTransfers}

    ${productGroups}

    ${tileDescriptors}

    ${warpgroupProduct({ name: "multiplyKeys", type, columns: tileKeys, mayOverwrite: true })}

    ${warpgroupProduct({ name: "multiplyValues", type, columns: paddedSize(valueSize), fromRegisters: true, transposeB: "true" })}

    ${problem.definition}

    ${workOrder(parameters)}

    ${softmaxStrip(parameters)}

    ${rings}

    ${producer}

    ${consumer(plan)}

    ${entryPoint("attend", `THREADS, ${resident}`, lines, wgmmaBody(problem.value, plan))}`;
  return {
    source,
    derived: {
      group: "heads // kvHeads",
      rowTiles: `ceil(queries / ${tileRows})`,
      tiles: "batch * heads * rowTiles",
      blocks: `min(tiles, ${resident} * device.computeUnits)`,
      ...sectionSizes,
    },
    scratch: [{ name: "drawn", bytes: 256, zeroed: true }],
    launches: [
      {
        entry: "attend",
        arguments: argumentsOf(lines),
        grid: ["blocks", 1, 1],
        block: [threads, 1, 1],
        sharedBytes: plan.sharedBytes,
        overlapsPrevious: overlap,
      },
    ],
  };
}

/** Whether the tiles fit shared memory, and a consumer's scores, weights and sums its registers. */
function fits(parameters: Signature & Tiling): boolean {
  const { keySlots, registers, threads } = planOf(parameters);
  const { tileKeys, valueSize, mask, resident } = parameters;
  const [scores, sums] = [tileKeys / 2, paddedSize(valueSize) / 2];
  const needed = sums + (mask === "none" ? 1.5 * scores + 28 : 2 * scores + 62);
  // The assembler also holds each single instruction to the even share that a thread starts with.
  const widest = Math.max(scores, sums) + 32;
  const evenShare = 8 * Math.floor(registersPerUnit / threads / resident / 8);
  return keySlots >= slots.least && needed <= (registers?.consumer ?? 255) && widest <= evenShare;
}

function predicate(parameters: Parameters): Predicate {
  return and(matchesMatrixSignature(parameters, "wgmma"), isMappable);
}

function estimateMicros(
  parameters: Parameters,
  problem: AttentionProblem,
  device: DeviceInfo,
): number {
  const { consumers, tileKeys, resident } = parameters;
  // A lone warpgroup leaves the tensor cores idle during its softmax.
  const busy = (consumers * resident > 1 ? 1 : 0.7) * (tileKeys / (tileKeys + 24));
  const tiling = { tileRows: 64 * consumers, tileKeys, groupsPerUnit: 0, unsplitTiles: 0 };
  return estimateBlocks(
    { ...tiling, productsPerCycle: 1750 * busy },
    { ...problem, kvHeads: problem.heads },
    device,
    problem,
  );
}

const keyTiles = [32, 48, 64, 80, 96, 112, 128, 144, 160, 176, 192, 208];
const teams = [
  [1, 1],
  [1, 2],
  [1, 3],
  [2, 1],
  [3, 1],
] as const;

/** The most keys in a tile, for some consumers and resident blocks; 0 if none fit. */
function mostKeys(signature: Signature, consumers: number, resident: number): number {
  const tiling = { ...signature, consumers, resident, alternate: false };
  return keyTiles.findLast((tileKeys) => fits({ ...tiling, tileKeys })) ?? 0;
}

function guess(
  problem: AttentionProblem,
  { computeUnits }: DeviceInfo,
  signature: Signature,
): Tiling[] {
  const { batch, heads, queries, keys, causal } = problem;
  const shortTiles = batch * heads * Math.ceil(queries / 64);
  // Causal tiles are of unlike lengths, so it takes more of them to keep every unit busy.
  const consumers = queries > 64 && shortTiles > (causal ? 2 : 1) * computeUnits ? 2 : 1;
  const tiling = { consumers, alternate: consumers > 1, resident: 1 };
  const most = signature.headSize + signature.valueSize > 256 || consumers === 1 ? 64 : 128;
  // A causal prompt's keys may be a cache that grows, which must not change its kernel.
  const even = causal || keys > 4 * most ? most : paddedSize(keys / Math.ceil((keys || 1) / most));
  const tileKeys = Math.min(Math.max(32, even), mostKeys(signature, consumers, 1));
  const paired = { ...tiling, tileKeys, resident: 2 };
  const pairs = consumers === 1 && shortTiles > computeUnits && fits({ ...signature, ...paired });
  return [pairs ? paired : { ...tiling, tileKeys }];
}

/** Prompts on Hopper. */
export const wgmma: DefinedVariant<AttentionProblem> = defineVariant<
  AttentionProblem,
  MatrixSignature,
  Tiling
>({
  name: "cuda-wgmma",
  language: "cuda",
  tuned: ["consumers", "tileKeys", "alternate", "resident"],
  specialise: specialiseFor("wgmma"),
  tunedSpace(problem, _, signature) {
    if (isDecoding(problem)) return undefined;
    const limits = teams.map(
      ([consumers, resident]) =>
        `consumers == ${consumers} and resident == ${resident} and tileKeys <= ${mostKeys(signature, consumers, resident)}`,
    );
    return {
      parameters: {
        consumers: [1, 2, 3],
        resident: [1, 2, 3],
        tileKeys: sizesCovering(Math.max(128, problem.keys), keyTiles),
        alternate: [false, true],
      },
      constraints: [limits.join(" or "), "consumers > 1 or not alternate"],
    };
  },
  guesses: (problem, device, signature) =>
    isDecoding(problem) ? [] : guess(problem, device, signature),
  predicate,
  emit,
  estimateMicros,
});
