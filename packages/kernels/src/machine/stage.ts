import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { lanesPerUnit, machineOf, memoryMicros, overlapped, roundsOf } from "./machine.js";

/** What one launch does. */
export interface Stage {
  readonly groups: number;
  readonly threads: number;
  /** Of device memory, by all groups together. */
  readonly bytes: number;
  /** By one thread. */
  readonly instructions: number;
  /** How often a thread waits for device memory with nothing else to do. */
  readonly waits: number;
  readonly sharedBytes?: number;
}

/** The threads that a unit holds, at the registers that a simple kernel takes. */
const threadsPerUnit = 1024;
/** The share of a unit's lanes that code with branches and whole numbers keeps busy. */
const issueRate = 0.58;
/** Between one thread's instructions, when too few warps are at hand to hide their latency. */
const instructionCycles = 5.25;
/** From the end of a wait until the next loads are under way. */
const restartCycles = 150;

/** A GPU's launch takes as long as the worst of its traffic, its arithmetic and its latency. */
export function stageMicros(stage: Stage, device: DeviceInfo): number {
  const { groups, threads, bytes, instructions, waits, sharedBytes = 1 } = stage;
  const machine = machineOf(device);
  const { units, cyclesPerMicro, waitCycles, launchMicros } = machine;
  const groupsEach = Math.ceil(groups / units);
  const room = Math.max(device.limits.sharedBytesPerGroup, 2 ** 16) / sharedBytes;
  const rounds = roundsOf(groupsEach, Math.min(threadsPerUnit / threads, room));
  const issuing = (groupsEach * Math.max(32, threads) * instructions) / (issueRate * lanesPerUnit);
  const waiting =
    rounds * (waits * (waitCycles + restartCycles) + instructions * instructionCycles);
  return (
    launchMicros +
    overlapped(memoryMicros(bytes, machine), issuing / cyclesPerMicro, waiting / cyclesPerMicro)
  );
}
