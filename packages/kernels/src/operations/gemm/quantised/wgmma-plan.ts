/** The sizes of Hopper's kernel for block-quantised weights. */
import { elementBytes } from "@kernelpick/problem-key";
import type { ParameterLines } from "../../../toolkit/cuda/entry-point.js";
import { alignmentBytes, sharedRoomOf } from "../../../toolkit/cuda/wgmma.js";
import { packedTile } from "../../pack/layout.js";
import type { Schedule, Sharing } from "../cuda/schedule.js";
import { isPacked, type Signature } from "./signature.js";
import { termsOf } from "./splitting.js";

export type Tiling = {
  /** The warpgroups that multiply lie side by side along m, 64 rows each, and share out k. */
  readonly consumersM: number;
  readonly consumersK: number;
  readonly tileN: number;
  /** The blocks that share a multiprocessor. */
  readonly resident: number;
  readonly sharing: Sharing | "pair";
};

export type Parameters = Signature & Tiling;

const mostStages = 8;
const barrierBytes = 256;
/** Eight columns of a warpgroup's sums. */
const blockBytes = 64 * 8 * 4;
/** How the registers are shared out, by the number of consumers, and what each has otherwise. */
const registerShares: Readonly<
  Record<number, { producer: number; consumer: number; even: number }>
> = {
  2: { producer: 40, consumer: 232, even: 168 },
  3: { producer: 32, consumer: 160, even: 128 },
  4: { producer: 32, consumer: 112, even: 96 },
};

/** How the weights of one layout get to the consumers' registers. */
export interface WeightFeed {
  readonly parameters: ParameterLines;
  /** Those of a `Source`, from the parameters. */
  readonly members: string;
  /** Defines the producer's `Source`, and the consumers' `Weights`. */
  readonly definitions: string;
}

export interface Plan {
  readonly consumers: number;
  readonly threads: number;
  readonly tileM: number;
  /** The depth under one scale, of the 128 that a consumer takes in a step. */
  readonly group: number;
  /** What a stage holds for each consumer: its weights, and if those are packed their tables. */
  readonly weightBytes: number;
  readonly tableBytes: number;
  /** What the loads of a stage bring. */
  readonly loadedBytes: number;
  readonly stages: number;
  /** The sets of sums that a consumer has registers for. */
  readonly sets: 1 | 2;
  /** The blocks of eight columns that each consumer of a pair finishes. */
  readonly ownBlocks: number;
  readonly inboxBytes: number;
  readonly sharedBytes: number;
  readonly registers?: { readonly producer: number; readonly consumer: number };
  readonly schedule: Schedule;
}

export function planOf(parameters: Parameters): Plan {
  const { type, typeA, blockSize, consumersM, consumersK, tileN, resident, sharing } = parameters;
  const { rows, depth } = packedTile;
  const [consumers, tileM, paired] = [
    consumersM * consumersK,
    rows * consumersM,
    sharing === "pair",
  ];
  const group = Math.min(blockSize, depth);
  const weightBytes = rows * depth * elementBytes(typeA);
  const entryBytes = elementBytes(type) + (parameters.zeroPoints ? elementBytes(typeA) : 0);
  const tableBytes = isPacked(parameters) ? rows * (depth / group) * entryBytes : 0;
  const loadedBytes =
    consumers * (weightBytes + tableBytes) + consumersK * termsOf(parameters) * tileN * depth * 2;
  const stageBytes = alignmentBytes * Math.ceil(loadedBytes / alignmentBytes);
  const holders = paired ? 2 * consumersK : 1;
  const ownBlocks = Math.ceil(tileN / 8 / holders);
  const inboxBytes = (holders - 1) * ownBlocks * blockBytes;
  const fixedBytes = consumers * inboxBytes + barrierBytes;
  const stages = Math.min(
    mostStages,
    Math.floor((sharedRoomOf(resident) - fixedBytes) / stageBytes),
  );
  const share = registerShares[consumers];
  const sets = tileN <= 128 && consumers * resident * tileN <= 288 ? 2 : 1;
  const needed = (sets * tileN) / 2 + 62;
  const registers = share && resident === 1 && needed > share.even ? share : undefined;
  return {
    consumers,
    threads: 128 * consumers + (registers ? 128 : 32),
    tileM,
    group,
    weightBytes,
    tableBytes,
    loadedBytes,
    stages,
    sets,
    ownBlocks,
    inboxBytes,
    sharedBytes: alignmentBytes + stages * stageBytes + fixedBytes,
    registers,
    schedule: {
      tileM,
      tileN,
      tileK: depth * consumersK,
      sharing: sharing === "pair" ? "none" : sharing,
      fill: paired ? resident / 2 : resident,
      combineSteps: 1,
      // A pair's inboxes are filled only once, so it takes one tile only.
      persistent: !paired,
      paired,
      skipsDivisions: true,
    },
  };
}

/** Turns pay where a consumer's products last longer than the others' unpacking and scaling. */
export function takesTurns({ consumers, schedule }: Plan): boolean {
  return consumers > 1 && schedule.tileN >= 32 * consumers;
}
