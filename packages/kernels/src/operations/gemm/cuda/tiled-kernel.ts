import type { KernelCode } from "../../../kernel.js";
import { code } from "../../../source-text.js";
import { argumentsOf, entryPoint, type ParameterLines } from "../../../toolkit/cuda/entry-point.js";
import { type Prelude, prelude } from "../../../toolkit/cuda/prelude.js";
import { combinePieces, partialParameters, partialScratch } from "../../../toolkit/cuda/split-k.js";
import type { Product } from "./product.js";
import {
  declareSchedule,
  pieces,
  type Schedule,
  scheduleParameters,
  scheduleSizes,
  wavesOf,
} from "./schedule.js";

/** What sets one tiled kernel apart from the others. */
export interface TiledKernel {
  readonly signature: Prelude;
  readonly product: Product;
  readonly schedule: Schedule;
  /** The comment that opens the source. */
  readonly summary: string;
  /** Declares at least THREADS, TILE_K and TEAMS. */
  readonly constants: string;
  /** Declares TEAM and anyInTeam. */
  readonly team: string;
  /** The teams of one worker, and the bytes of all their accumulators. */
  readonly teams: number;
  readonly partialBytes: number;
  readonly definitions: string;
  /** Launches that run first, with sources that may use the prelude. */
  readonly preparations?: readonly KernelCode[];
  /** In place of the product's own. */
  readonly operands?: ParameterLines;
  /** May use `schedule` and `result`. */
  readonly body: string;
  readonly threads: number;
  readonly occupancy: number;
  readonly sharedBytes?: number;
  readonly blocksPerWorker?: number;
}

/** Puts a kernel's own parts between the schedule and the epilogue that all tiled kernels share. */
export function emitTiled(kernel: TiledKernel): KernelCode {
  const { signature, product, schedule, blocksPerWorker = 1, sharedBytes } = kernel;
  const { preparations = [], operands = product.operands } = kernel;
  const { entry, index, result } = product;
  const parameters = [
    ...operands,
    ...result.parameters,
    partialParameters,
    ...scheduleParameters(index),
  ];
  const body = code`
    ${declareSchedule}
    ${result.declaration}
    ${kernel.body}`;
  const source = code`
    // ${kernel.summary}

    ${kernel.constants}

    ${prelude(signature, index)}

    ${preparations.map(({ source }) => source).join("\n\n")}

    ${pieces(schedule, blocksPerWorker)}

    ${kernel.team}

    ${combinePieces}

    ${result.definition}

    ${kernel.definitions}

    ${entryPoint(entry, `THREADS, ${kernel.occupancy}`, parameters, body)}`;
  return {
    source,
    derived: Object.assign(
      { ...product.derived },
      scheduleSizes(schedule, product.extents),
      ...preparations.map(({ derived }) => derived),
    ),
    waves: wavesOf(schedule),
    scratch: [
      ...partialScratch(kernel.teams, kernel.partialBytes),
      ...preparations.flatMap(({ scratch = [] }) => scratch),
    ],
    launches: [
      ...preparations.flatMap(({ launches }) => launches),
      {
        entry,
        arguments: argumentsOf(parameters),
        grid: [blocksPerWorker > 1 ? `workers * ${blocksPerWorker}` : "workers", 1, 1],
        block: [kernel.threads, 1, 1],
        ...(sharedBytes !== undefined && { sharedBytes }),
        ...(blocksPerWorker > 1 && { cluster: [blocksPerWorker, 1, 1] }),
        overlapsPrevious: signature.overlap,
      },
    ],
  };
}
