import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { elementBytes, type GemmProblem } from "@kernelpick/problem-key";
import { machineOf, memoryMicros, roundsOf } from "../../../machine/machine.js";
import { elementsOfB } from "../operands.js";
import type { Input } from "./inputs.js";
import { divide, type Schedule } from "./schedule.js";

// These figures, and those in each variant's estimate, are fitted to the reference machine.
const combineCycles = 1650;
/** Pairs do not stay resident, so each further wave of them starts from cold. */
const coldStartMicros = 2;
/** Operands of this size miss the cache half as often as huge ones do. */
const halfMissedBytes = 25e6;

/** What a kernel's blocks cost, in cycles of one multiprocessor. */
export interface Costs {
  /** A step, when enough blocks are resident to hide every wait. */
  readonly step: number;
  /** The waits of a step, which other resident blocks can hide. */
  readonly stepLatency: number;
  /** What a block reads from L2 in a step. */
  readonly stepBytes: number;
  /** Filling the pipeline and writing the tile. */
  readonly piece: number;
  /** Moving one piece's accumulators to or from memory. */
  readonly partial: number;
  /** The blocks that are resident at once. */
  readonly occupancy: number;
}

/** Like the largest, but of two kernels with the same bound it favours the one with more to spare. */
export function softMaximum(first: number, second: number): number {
  const firstSquared = first * first;
  const secondSquared = second * second;
  return Math.sqrt(Math.sqrt(firstSquared * firstSquared + secondSquared * secondSquared));
}

export function estimatePacking(
  inputs: readonly Input[],
  problem: GemmProblem,
  device: DeviceInfo,
): number {
  const { k, batch, type } = problem;
  const machine = machineOf(device);
  const copying = ({ outer }: Input): number =>
    machine.launchMicros +
    memoryMicros(1.83 * problem[outer] * k * batch * elementBytes(type), machine);
  return inputs.reduce((micros, input) => micros + copying(input), 0);
}

/** What passes through memory. Streamed shares are out of step, so their reads of one input miss L2. */
function trafficBytes(schedule: Schedule, sharedTiles: number, problem: GemmProblem): number {
  const { m, n, k, batch, type, typeC } = problem;
  const once =
    batch * ((m * k + elementsOfB(problem)) * elementBytes(type) + m * n * elementBytes(typeC));
  if (schedule.sharing !== "stream") return once;
  const lines = Math.min(m, schedule.tileM) + Math.min(n, schedule.tileN);
  const reread = Math.max(0, sharedTiles * lines * k * elementBytes(type) - once);
  return once + (0.19 * reread * once) / (once + halfMissedBytes);
}

/** The time of the busiest multiprocessor, or of moving the operands once if that is longer. */
export function estimateTiled(
  schedule: Schedule,
  costs: Costs,
  problem: GemmProblem,
  device: DeviceInfo,
): number {
  const machine = machineOf(device);
  const { units, cyclesPerMicro, cacheBytesPerCycle, launchMicros } = machine;
  const { steps, wholeTiles, sharedTiles, shareSteps, sharers } = divide(schedule, problem, units);
  const blocksPerWorker = 1 / Math.min(1, schedule.fill);
  const blocksEach = (workers: number): number => Math.ceil((workers * blocksPerWorker) / units);
  const phase = (workers: number, stepsEach: number): number => {
    const blocks = blocksEach(workers);
    const rounds = roundsOf(blocks, costs.occupancy);
    const fetching = (workers * blocksPerWorker * costs.stepBytes) / (cacheBytesPerCycle * units);
    const stepping = softMaximum(
      softMaximum(blocks * costs.step, fetching),
      rounds * costs.stepLatency,
    );
    return stepsEach * stepping + rounds * costs.piece;
  };
  const busiest = (phase(wholeTiles, steps) + phase(sharers, shareSteps)) / cyclesPerMicro;
  const moving = memoryMicros(trafficBytes(schedule, sharedTiles, problem), machine);

  const pieces = sharers / Math.max(1, sharedTiles);
  const restarts = schedule.sharing === "stream" ? 3.5 : 0;
  const combining =
    combineCycles + (pieces + blocksEach(sharers) * (2.8 + restarts)) * costs.partial;
  const sharing =
    (pieces > 1 ? combining : 0) + (sharers > 0 ? restarts * costs.piece * 0.12 + 175 : 0);
  const coldStarts = schedule.paired ? Math.max(0, blocksEach(wholeTiles) - 1) : 0;
  const starting = launchMicros + coldStarts * coldStartMicros;
  return starting + softMaximum(busiest, moving) + sharing / cyclesPerMicro;
}
