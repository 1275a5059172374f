/**
 * One model of a device, for every estimate. Its figures are those of a reference machine, on which
 * the variants' own costs were fitted, and are scaled by the ceilings measured on the device.
 */
import type { DeviceInfo, Language } from "@kernelpick/gpu-backend";

export interface Machine {
  /** Multiprocessors, or 1 for a processor's core. */
  readonly units: number;
  readonly cyclesPerMicro: number;
  /** What one unit gets from memory, and from the last cache, while all are busy. */
  readonly memoryBytesPerCycle: number;
  readonly cacheBytesPerCycle: number;
  /** How long a thread waits for memory. */
  readonly waitCycles: number;
  readonly launchMicros: number;
}

/** The threads that a GPU's unit runs in a cycle, and the registers and groups that it holds. */
export const lanesPerUnit = 128;
export const registersPerUnit = 65536;
const groupsPerUnit = 32;

/** A machine, and the ceilings measured on it: flops and bytes a microsecond a unit, and a launch. */
type Reference = readonly [
  cyclesPerMicro: number,
  memoryBytesPerCycle: number,
  cacheBytesPerCycle: number,
  launchMicros: number,
  ceilings: readonly [flops: number, bytes: number, launch: number],
];

/** An H100 through CUDA and through WebGPU, and a desktop processor's core. */
const references: Readonly<Record<Language, Reference>> = {
  cuda: [1750, 13.2, 31, 1.38, [5e5, 22800, 0.95]],
  wgsl: [1750, 12, 24, 2.5, [4.5e5, 23400, 2.2]],
  wat: [3000, 8, 32, 0.07, [43000, 9000, 0.07]],
};

export function machineOf({ language, computeUnits: units, ceilings }: DeviceInfo): Machine {
  const [clock, memoryBytes, cacheBytes, launchMicros, [flops, bytes, launch]] =
    references[language];
  const speed = ceilings ? ceilings.flopsPerMicro / (units * flops) : 1;
  // Memory keeps its own pace, so a faster unit gets fewer bytes in a cycle, and waits more cycles.
  const bandwidth = (ceilings ? ceilings.bytesPerMicro / (units * bytes) : 1) / speed;
  return {
    units,
    cyclesPerMicro: clock * speed,
    memoryBytesPerCycle: memoryBytes * bandwidth,
    cacheBytesPerCycle: Math.max(cacheBytes, memoryBytes * bandwidth),
    waitCycles: 900 * speed,
    launchMicros: launchMicros * (ceilings ? ceilings.launchMicros / launch : 1),
  };
}

/** The time in which the whole device moves some bytes through memory. */
export function memoryMicros(bytes: number, machine: Machine): number {
  return bytes / (machine.memoryBytesPerCycle * machine.units * machine.cyclesPerMicro);
}

/** The rounds in which a unit runs its groups, if its resources have room for so many at once. */
export function roundsOf(groups: number, room: number): number {
  return Math.ceil(groups / Math.max(1, Math.floor(Math.min(room, groupsPerUnit))));
}

/** Like the largest bound. They never overlap perfectly, so one nearly as high costs something. */
export function overlapped(...bounds: readonly number[]): number {
  return Math.cbrt(bounds.reduce((sum, bound) => sum + bound * bound * bound, 0));
}
