import type { StockhamPlan } from "../plan.js";
import type { Use } from "./machine.js";
import { butterflyOperations, largestRadix } from "./radices.js";

/** A GPU's limits, and the precision to plan for. */
export interface GpuTarget {
  readonly threadsPerGroup: number;
  readonly sharedBytesPerGroup: number;
  /** The size of a complex value: 8 in single precision, 16 in double. */
  readonly pointBytes: number;
}

// One multiprocessor of a recent GPU. Other cards differ, but seldom enough to change the order.
const warpSize = 32;
const registerFile = 65536;
const mostThreads = 2048;
const mostRegisters = 255;
const sharedBytes = 228 * 1024;
/** Instructions issued, or bytes of shared memory moved, in the time it takes to copy a point. */
const slotsPerCopy = 150;

const operations = Array.from({ length: largestRadix + 1 }, (_, radix) =>
  butterflyOperations(radix),
);

const wholeWarps = (threads: number): number => Math.ceil(threads / warpSize) * warpSize;

/** The points of shared memory that a kernel may use: its own, and padding against bank conflicts. */
export function sharedPoints({ length, transformsPerGroup }: StockhamPlan): number {
  return transformsPerGroup * (length + Math.ceil(length / 8) + 1);
}

/** About how many 32-bit registers each of a kernel's threads needs. */
export function registersPerThread(kernel: StockhamPlan, pointBytes: number): number {
  const share = (kernel.length * kernel.transformsPerGroup) / kernel.workGroupSize;
  const points = Math.max(...kernel.radices.map((radix) => Math.ceil(share / radix) * radix));
  return Math.ceil(((points + 12) * pointBytes) / 4 / 8) * 8 + 8;
}

/** Whether a kernel can be launched, and keep its points in registers. */
export function fitsGpu(kernel: StockhamPlan, target: GpuTarget): boolean {
  const registers = registersPerThread(kernel, target.pointBytes);
  return (
    kernel.workGroupSize <= target.threadsPerGroup &&
    sharedPoints(kernel) * target.pointBytes <= target.sharedBytesPerGroup &&
    registers <= mostRegisters &&
    registers * Math.ceil(kernel.workGroupSize / 128) * 128 <= registerFile
  );
}

/** How much longer memory takes when it is touched in runs of so many bytes. */
function scatterPenalty(runBytes: number): number {
  return 1 + (runBytes % 32 === 0 ? 8 : 12) / runBytes + Math.max(0, 32 / runBytes - 1);
}

function memoryCost(kernel: StockhamPlan, use: Use, pointBytes: number): number {
  // Half of what a convolution on chip transforms is padding, which never travels.
  if (use.strided) return scatterPenalty(kernel.transformsPerGroup * pointBytes);
  const ends = [kernel.radices[0], kernel.radices.at(-1)].map((radix = 1) =>
    scatterPenalty((kernel.length / radix) * pointBytes),
  );
  return (use.convolved ? 0.5 : 1) * Math.min(1.15, 0.75 + Math.max(...ends) / 4);
}

/** Arithmetic and shared memory, which overlap imperfectly. */
function chipCost(kernel: StockhamPlan, use: Use): number {
  const points = kernel.length * kernel.transformsPerGroup;
  let slots = 0;
  for (const [pass, radix] of kernel.radices.entries()) {
    const tasks = points / radix;
    const rounds = Math.ceil(tasks / kernel.workGroupSize);
    const issued = (wholeWarps(tasks / rounds) * rounds) / tasks;
    const idle = (rounds * wholeWarps(kernel.workGroupSize)) / tasks;
    const twiddles = pass > 0 || use.strided ? 7 : 0;
    const exchange = pass > 0 ? 10 : 0;
    const work = (operations[radix] ?? 0) + twiddles + exchange + 2 + 16 / radix;
    slots += work * (0.7 * issued + 0.3 * idle);
  }
  return ((use.convolved ? 2 * slots + 8 : slots) + 4) / slotsPerCopy;
}

/** A kernel's time, where copying its points takes 1. */
export function gpuCost(kernel: StockhamPlan, use: Use, { pointBytes }: GpuTarget): number {
  const threads = wholeWarps(kernel.workGroupSize);
  const groups = Math.floor(
    Math.min(
      registerFile / (registersPerThread(kernel, pointBytes) * threads),
      sharedBytes / (sharedPoints(kernel) * pointBytes + 1024),
      mostThreads / threads,
      32,
    ),
  );
  const starvation = 1 + 128 / (Math.max(1, groups) * threads);
  const chip = chipCost(kernel, use) * starvation;
  const memory = memoryCost(kernel, use, pointBytes);
  // While one group waits for memory, only the others can compute.
  const overlap = Math.min(4, 1 + 0.6 * Math.max(1, groups));
  return (memory ** overlap + chip ** overlap) ** (1 / overlap);
}
