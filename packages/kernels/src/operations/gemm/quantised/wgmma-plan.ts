/** The sizes of Hopper's kernel for block-quantised weights. */
import { elementBytes } from "@kernelpick/problem-key";
import { alignmentBytes, sharedRoomOf } from "../../../toolkit/cuda/wgmma.js";
import type { Schedule, Sharing } from "../cuda/schedule.js";
import type { Signature } from "./signature.js";
import { termsOf } from "./splitting.js";

export type Specialised = Signature & {
  /** Whether the TMA may write C. */
  readonly bulkStore: boolean;
};

export type Tiling = {
  /** The warpgroups that multiply, each 64 rows. */
  readonly consumers: number;
  readonly tileN: number;
  /** The blocks that share a multiprocessor. */
  readonly resident: number;
  readonly sharing: Sharing | "pair";
};

export type Parameters = Specialised & Tiling;

export const tileK = 128;
const mostStages = 8;

const barrierBytes = 256;
/** How the registers are shared out, by the number of consumers, and what each has otherwise. */
const registerShares: Readonly<
  Record<number, { producer: number; consumer: number; even: number }>
> = {
  2: { producer: 40, consumer: 232, even: 168 },
  3: { producer: 32, consumer: 160, even: 128 },
  4: { producer: 24, consumer: 112, even: 96 },
};

export interface Plan {
  readonly threads: number;
  readonly tileM: number;
  /** The bytes of a row of A in a stage. */
  readonly rowBytes: number;
  readonly stages: number;
  readonly outboxBytes: number;
  readonly sharedBytes: number;
  readonly registers?: { readonly producer: number; readonly consumer: number };
  readonly schedule: Schedule;
}

export function planOf(parameters: Parameters): Plan {
  const { consumers, tileN, resident, sharing } = parameters;
  const [tileM, rowBytes] = [64 * consumers, tileK * elementBytes(parameters.typeA)];
  const stageBytes = tileM * rowBytes + termsOf(parameters) * tileN * tileK * 2;
  const room = sharedRoomOf(resident) - barrierBytes;
  const stagesBeside = (outboxBytes: number): number =>
    Math.min(mostStages, Math.floor((room - consumers * outboxBytes) / stageBytes));
  const widths = parameters.bulkStore && tileN >= 64 ? [64, 32, 16] : [0];
  const outboxes = widths.map((columns) => 2 * 128 * columns);
  const stages = Math.max(...outboxes.map(stagesBeside));
  const outboxBytes = outboxes.find((bytes) => stagesBeside(bytes) === stages) ?? 0;
  const paired = sharing === "pair";
  const share = registerShares[consumers];
  const needed = tileN / 2 + 80;
  const registers = share && resident === 1 && needed > share.even ? share : undefined;
  return {
    threads: 128 * consumers + (registers ? 128 : 32),
    tileM,
    rowBytes,
    stages,
    outboxBytes,
    sharedBytes: alignmentBytes + stages * stageBytes + consumers * outboxBytes + barrierBytes,
    registers,
    schedule: {
      tileM,
      tileN,
      tileK,
      sharing: paired ? "none" : sharing,
      fill: paired ? resident / 2 : resident,
      combineSteps: 1,
      // A pair adds its sums where the stages lie, so it takes one tile only.
      persistent: !paired,
      paired,
      skipsDivisions: true,
    },
  };
}
