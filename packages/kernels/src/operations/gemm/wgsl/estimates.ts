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
  memoryMicros,
  overlapped,
  registersPerUnit,
  roundsOf,
} from "../../../machine/machine.js";
import { storageBytes, storageOf } from "../../../storage.js";
import { type Schedule, shareOut } from "./schedule.js";
import type { Signature } from "./signature.js";
import type { Lanes, Tiling } from "./tuned.js";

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

export function estimateTiled(
  parameters: Signature & Tiling,
  sharedBytes: number,
  problem: GemmProblem,
  device: DeviceInfo,
): number {
  const { tileM, tileN, tileK, threadM, threadN, stages } = parameters;
  const sums = threadM * threadN;
  const threads = (tileM * tileN) / sums;
  const moved = ((tileM + tileN) * tileK) / threads;
  return estimate(parameters, problem, device, {
    threads,
    registers: sums + threadM + threadN + moved + 40,
    sharedBytes,
    stepInstructions: tileK * (1.3 * sums + 0.4 * (threadM + threadN)) + 5 * moved + 120 / stages,
    finalInstructions: 28 * sums,
    stepBytes: tileK * (tileM * bytesOfA(problem) + tileN * bytesOfB(problem)),
  });
}

export function estimateThin(
  parameters: Signature & Lanes,
  schedule: Schedule,
  problem: GemmProblem,
  device: DeviceInfo,
): number {
  const { lanesM, lanesK, columns, threadK, subgroup, blockSize } = parameters;
  const { tileM, tileK } = schedule;
  // Memory moves whole lines, so neighbours that read less than one waste some of it.
  const runBytes = bytesOfA(problem) * (problem.transA === "N" ? tileM : tileK);
  const waste = Math.sqrt(Math.max(1, 128 / runBytes));
  const weights = 4 * threadK;
  return estimate(schedule, problem, device, {
    threads: lanesM * lanesK,
    registers: 24 + 4 * columns + threadK * columns + (weights * bytesOfA(problem)) / 4,
    sharedBytes: subgroup >= lanesK && problem.transA !== "N" ? 0 : 16 * columns * lanesM * lanesK,
    stepInstructions: weights * (1.25 * columns + (blockSize ? 5 : 2)) + 3 * threadK * columns + 40,
    finalInstructions: 120 + columns * Math.log2(lanesK) * (subgroup > 1 ? 12 : 30),
    stepBytes: tileK * (waste * tileM * bytesOfA(problem) + columns * bytesOfB(problem)),
  });
}

export function estimateDirect(problem: GemmProblem, device: DeviceInfo): number {
  const { m, n, k, batch } = problem;
  const machine = machineOf(device);
  const steps = Math.ceil(k / 4);
  const threadsPerUnit = (Math.ceil(m / 4) * n * batch) / machine.units;
  const issuing = (threadsPerUnit * (100 + 120 * steps)) / lanesPerUnit;
  const busy = Math.max(issuing, steps * machine.waitCycles) / machine.cyclesPerMicro;
  return machine.launchMicros + Math.max(busy, memoryMicros(trafficBytes(problem), machine));
}

function estimate(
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

function trafficBytes(problem: GemmProblem): number {
  const { m, n, k, batch } = problem;
  return batch * (m * k * bytesOfA(problem) + (k + m) * n * bytesOfB(problem));
}

function bytesOfB({ type }: GemmProblem): number {
  return storageBytes[storageOf(type)];
}

function bytesOfA(problem: GemmProblem): number {
  return problem.typeA === "q4" ? 0.5 + bytesOfB(problem) / problem.blockSize : bytesOfB(problem);
}
