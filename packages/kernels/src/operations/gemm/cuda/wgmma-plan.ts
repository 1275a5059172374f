import { elementBytes } from "@kernelpick/problem-key";
import { alignmentBytes, sharedRoomOf } from "../../../toolkit/cuda/wgmma.js";
import { type Input, inputsOf, vectorFor } from "./inputs.js";
import type { Schedule, Sharing } from "./schedule.js";
import type { Signature } from "./signature.js";
import { lineBytes, mappedVector } from "./tensor-maps.js";
import { bandOf } from "./wgmma-order.js";
import type { Roles } from "./wgmma-source.js";

export type WgmmaSpecialised = Signature & {
  /** Below 8, the input is packed first. */
  readonly vectorA: number;
  readonly vectorB: number;
  /** Whether the TMA writes C. */
  readonly bulkStore: boolean;
};

export type WgmmaTiling = {
  readonly tileM: number;
  readonly tileN: number;
  /** The warpgroups that multiply. */
  readonly consumers: number;
  /** Whether two consumers take tiles in turn, rather than each taking rows of every tile. */
  readonly alternate: boolean;
  /** Blocks along m that share their tile of B, and along n that share A. */
  readonly clusterM: number;
  readonly clusterN: number;
  /** The blocks that share a multiprocessor's memory. A spare place lets the next launch start early. */
  readonly resident: number;
  /** With `pair`, a cluster is two blocks that take half of a tile's steps each, and share no input. */
  readonly sharing: Sharing | "pair";
};

export type WgmmaParameters = WgmmaSpecialised & WgmmaTiling;

const barrierBytes = 512;
const mostStages = 16;
/** How the registers are shared out, by the number of consumers. */
const registerShares: Readonly<Record<number, Roles["registers"]>> = {
  2: { producer: 40, consumer: 232 },
  3: { producer: 32, consumer: 160 },
};

/** What follows from a configuration. */
export interface Plan extends Roles {
  readonly threads: number;
  /** Strips of 64 rows in each consumer. */
  readonly strips: number;
  readonly stages: number;
  readonly outboxBytes: number;
  readonly sharedBytes: number;
  readonly blocksPerWorker: number;
  readonly schedule: Schedule;
}

/** What a kernel needs beyond a dense product's tiles and accumulators. */
export interface Extras {
  /** Further registers in each of a consumer's threads. */
  readonly registers?: number;
  /** Static shared memory for each stage, which a second warp of the producer fills. */
  readonly stageBytes?: number;
}

export function planOf(parameters: WgmmaParameters, extras: Extras = {}): Plan {
  const { tileM, tileN, consumers, alternate, clusterM, clusterN, resident, bulkStore } =
    parameters;
  const strips = tileM / 64 / (alternate ? 1 : consumers);
  const stageBytes = (tileM + tileN) * lineBytes;
  const { registers = 0, stageBytes: tableBytes = 0 } = extras;
  const room = sharedRoomOf(resident) - barrierBytes;
  const stagesBeside = (outboxBytes: number): number =>
    Math.min(mostStages, Math.floor((room - consumers * outboxBytes) / (stageBytes + tableBytes)));
  // Wide buffers for C save barriers, but are not worth a stage.
  const roundedN = 16 * Math.ceil(tileN / 16);
  const narrow = bulkStore ? 2 * lineBytes * Math.min(32, roundedN) : 0;
  const wide = bulkStore ? 2 * lineBytes * Math.min(64, roundedN) : 0;
  const outboxBytes = stagesBeside(wide) === stagesBeside(narrow) ? wide : narrow;
  const stages = stagesBeside(outboxBytes);
  const needsMoreRegisters =
    consumers > 1 && (strips * tileN) / 2 + registers > (consumers === 2 ? 96 : 64);
  const { sharing } = parameters;
  const paired = sharing === "pair";
  const blocksPerWorker = clusterM * clusterN * (paired ? 2 : 1);
  return {
    clustered: clusterM * clusterN > 1,
    paired,
    alternate,
    bulkStore,
    registers: needsMoreRegisters ? registerShares[consumers] : undefined,
    threads: 128 * consumers + (needsMoreRegisters ? 128 : tableBytes > 0 ? 64 : 32),
    strips,
    stages,
    outboxBytes,
    sharedBytes: alignmentBytes + stages * stageBytes + consumers * outboxBytes + barrierBytes,
    blocksPerWorker,
    schedule: {
      tileM: tileM * clusterM,
      tileN: tileN * clusterN,
      tileK: lineBytes / elementBytes(parameters.type),
      sharing: paired ? "none" : sharing,
      // A cluster lies within one group of multiprocessors, so those of four or more leave some over.
      fill: (blocksPerWorker >= 4 ? 0.912 : 1) / blocksPerWorker,
      combineSteps: 2,
      // A pair adds its sums where the stages lie, so it takes one tile only.
      persistent: !paired,
      skipsDivisions: true,
      band: bandOf(blocksPerWorker),
      paired,
    },
  };
}

/** The inputs as the TMA finds them: packing turns TF32 ones along k. */
export function mappedInputsOf(
  layout: Pick<Signature, "type" | "transA" | "transB">,
): readonly [Input, Input] {
  return inputsOf(layout.type === "tf32" ? { transA: "T", transB: "N" } : layout);
}

export function isPacked(input: Input, parameters: WgmmaSpecialised): boolean {
  return vectorFor(input, parameters) < mappedVector;
}
