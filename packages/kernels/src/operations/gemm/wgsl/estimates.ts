/**
 * Rough times, which order the search and choose the defaults. A launch takes as long as the slowest
 * of its instructions, its memory traffic and its chain of waits for memory. The tiled kernel's
 * costs are fitted to the reference machine.
 */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { GemmProblem } from "@kernelpick/problem-key";
import {
  lanesPerUnit,
  machineOf,
  overlapped,
  registersPerUnit,
  roundsOf,
} from "../../../machine/machine.js";
import { storageBytes, storageOf } from "../../../storage.js";
import { elementsOfB } from "../operands.js";
import { type Schedule, shareOut } from "./schedule.js";

/** What a unit's groups get of its shared memory through WebGPU. */
const sharedBytesPerUnit = 49152;

/** One group's work. */
interface GroupCost {
  readonly threads: number;
  readonly registers: number;
  readonly sharedBytes: number;
  /** What one thread issues in a step along k, and after the last. */
  readonly stepInstructions: number;
  readonly finalInstructions: number;
  /** What the group reads from the cache in a step. */
  readonly stepBytes: number;
}

export function estimateScheduled(
  schedule: Schedule,
  problem: GemmProblem,
  device: DeviceInfo,
  { threads, registers, sharedBytes, stepInstructions, finalInstructions, stepBytes }: GroupCost,
): number {
  const {
    units,
    cyclesPerMicro,
    memoryBytesPerCycle,
    cacheBytesPerCycle,
    waitCycles,
    launchMicros,
  } = machineOf(device);
  const { groups, splits, steps } = shareOut(schedule, problem, device);
  const groupsEach = Math.ceil(groups / units);
  const rounds = roundsOf(
    groupsEach,
    Math.min(registersPerUnit / registers / threads, sharedBytesPerUnit / sharedBytes),
  );
  const instructions = steps * stepInstructions + finalInstructions;
  const issuing = (groupsEach * Math.max(32, threads) * instructions) / lanesPerUnit;
  const stepCycles = Math.sqrt((1.4 * stepInstructions) ** 2 + waitCycles ** 2);
  const waiting = rounds * (steps * stepCycles + 1.4 * finalInstructions + waitCycles);
  const caching = (groupsEach * steps * stepBytes) / cacheBytesPerCycle;
  const moving = trafficBytes(problem) / (memoryBytesPerCycle * units);
  let micros = launchMicros + overlapped(issuing, waiting, caching, moving) / cyclesPerMicro;
  if (splits > 1) {
    const partials =
      (8 * splits * problem.m * problem.n * problem.batch) / (cacheBytesPerCycle * units);
    micros += launchMicros / 2 + (partials + (splits / 8) * waitCycles) / cyclesPerMicro;
  }
  // A kernel that launches just what a plainer one does would only repeat its trial.
  const { tileM, tileN, tileK, groupsPerUnit } = schedule;
  const plainer = { tileM, tileN, tileK, groupsPerUnit: groupsPerUnit >> 1 };
  const repeats = groupsPerUnit > 0 && shareOut(plainer, problem, device).splits === splits;
  return repeats ? 1.1 * micros : micros;
}

export function trafficBytes(problem: GemmProblem): number {
  const { m, n, k, batch } = problem;
  return batch * (m * k * bytesOfA(problem) + (elementsOfB(problem) + m * n) * bytesOfB(problem));
}

export function bytesOfB({ type }: GemmProblem): number {
  return storageBytes[storageOf(type)];
}

export function bytesOfA(problem: GemmProblem): number {
  return problem.typeA === "q4" ? 0.5 + bytesOfB(problem) / problem.blockSize : bytesOfB(problem);
}
