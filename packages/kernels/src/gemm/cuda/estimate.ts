import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { elementBytes, type GemmProblem } from "@kernelpick/problem-key";
import type { Input } from "./inputs.js";
import { divide, type Schedule } from "./schedule.js";

// An H100's figures, per multiprocessor. Other cards differ, but only the order of estimates counts.
const cyclesPerMicro = 1750;
const memoryBytesPerCycle = 12.5;
export const cacheBytesPerCycle = 42;
export const launchMicros = 1.2;
const combineCycles = 2200;

/** What a kernel's blocks cost, in cycles of one multiprocessor. */
export interface Costs {
  /** A step, when enough blocks are resident to hide every wait. */
  readonly step: number;
  /** A step of a block that is alone. */
  readonly loneStep: number;
  /** Filling the pipeline and writing the tile. */
  readonly piece: number;
  /** The blocks that are resident at once. */
  readonly occupancy: number;
}

export function memoryMicros(bytes: number, device: DeviceInfo): number {
  return bytes / (memoryBytesPerCycle * device.computeUnits * cyclesPerMicro);
}

export function estimatePacking(
  inputs: readonly Input[],
  problem: GemmProblem,
  device: DeviceInfo,
): number {
  const { k, batch, type } = problem;
  const copying = ({ outer }: Input): number =>
    2 * launchMicros + memoryMicros(1.5 * problem[outer] * k * batch * elementBytes(type), device);
  return inputs.reduce((micros, input) => micros + copying(input), 0);
}

/** The time of the busiest multiprocessor, or of moving the operands once if that is longer. */
export function estimateTiled(
  schedule: Schedule,
  costs: Costs,
  problem: GemmProblem,
  device: DeviceInfo,
): number {
  const { m, n, k, batch, type, typeC } = problem;
  const { steps, wholeTiles, sharedTiles, shareSteps, sharers } = divide(
    schedule,
    problem,
    device.computeUnits,
  );
  const units = device.computeUnits * Math.min(1, schedule.fill);
  const phase = (workers: number, stepsEach: number): number => {
    const blocks = Math.ceil(workers / units);
    const rounds = Math.ceil(blocks / costs.occupancy);
    const stepping = Math.max(blocks * costs.step, rounds * costs.loneStep);
    return stepsEach * stepping + rounds * costs.piece;
  };
  const pieces = sharers / Math.max(1, sharedTiles);
  const restart = schedule.sharing === "stream" ? costs.piece : 0;
  const combining =
    pieces > 1 ? combineCycles + restart + (pieces + 1) * schedule.combineSteps * costs.step : 0;
  const busiest = (phase(wholeTiles, steps) + phase(sharers, shareSteps)) / cyclesPerMicro;
  const bytes = batch * ((m + n) * k * elementBytes(type) + m * n * elementBytes(typeC));
  // A soft maximum: of two kernels that memory bounds, the one with more to spare is the better bet.
  const working = (busiest ** 4 + memoryMicros(bytes, device) ** 4) ** 0.25;
  return launchMicros + working + combining / cyclesPerMicro;
}
