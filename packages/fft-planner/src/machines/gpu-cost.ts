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

// One multiprocessor of an H100, to whose timings the model's constants are fitted.
const warpSize = 32;
const registerFile = 65536;
const mostThreads = 2048;
const mostRegisters = 255;
/** Operations on a point that take as long as copying it. */
const operationsPerCopy = 220;
/** A longer kernel falls out of the instruction cache. */
const cachedOperations = 8000;

const operations = Array.from({ length: largestRadix + 1 }, (_, radix) =>
  butterflyOperations(radix),
);

const wholeWarps = (threads: number): number => Math.ceil(threads / warpSize) * warpSize;

/**
 * The points of shared memory that a kernel may use: its own, and padding against bank conflicts.
 * @internal
 */
export function sharedPoints({ length, transformsPerGroup }: StockhamPlan): number {
  return transformsPerGroup * (length + Math.ceil(length / 8) + 1);
}

/**
 * About how many 32-bit registers each of a kernel's threads needs. One that `convolves` keeps
 * twiddles from its way out for its way back.
 * @internal
 */
export function registersPerThread(
  kernel: StockhamPlan,
  pointBytes: number,
  convolves = false,
): number {
  const share = (kernel.length * kernel.transformsPerGroup) / kernel.workGroupSize;
  const points = Math.max(...kernel.radices.map((radix) => Math.ceil(share / radix) * radix));
  return Math.ceil(((points + (convolves ? 20 : 12)) * pointBytes) / 4 / 8) * 8 + 8;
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
  // Runs longer than a cache line gain nothing more.
  if (use.strided) return scatterPenalty(Math.min(128, kernel.transformsPerGroup * pointBytes));
  const ends = [kernel.radices[0], kernel.radices.at(-1)].map((radix = 1) =>
    scatterPenalty((kernel.length / radix) * pointBytes),
  );
  // Half of what a convolution on chip transforms is padding, which never travels.
  return (use.convolved ? 0.5 : 1) * Math.min(1.15, 0.75 + Math.max(...ends) / 4);
}

/** The time that arithmetic and shared memory would take with every scheduler busy. */
function chipCost(kernel: StockhamPlan, use: Use): number {
  const points = kernel.length * kernel.transformsPerGroup;
  let [perPoint, perThread, stalls] = [0, 0, 0];
  for (const [pass, radix] of kernel.radices.entries()) {
    const tasks = points / radix;
    const rounds = Math.ceil(tasks / kernel.workGroupSize);
    const twiddles = pass > 0 || use.strided ? 7 : 0;
    const work = (operations[radix] ?? 0) + twiddles + (pass > 0 ? 5 : 2) + 16 / radix;
    perPoint += (work * wholeWarps(tasks / rounds) * rounds) / tasks;
    perThread += work * radix * rounds;
    // Rounds that must test for surplus threads cannot overlap their loads.
    stalls += (rounds - 1) * (tasks % kernel.workGroupSize === 0 ? 0.005 : 0.035);
  }
  const trips = use.convolved ? 2 : 1;
  const misses = Math.max(0, (2 * trips * perThread) / cachedOperations - 2);
  return ((trips * perPoint + 4) / operationsPerCopy) * (1 + stalls) * (1 + misses);
}

/** A kernel's time, where copying its points takes 1. */
export function gpuCost(kernel: StockhamPlan, use: Use, target: GpuTarget): number {
  const { pointBytes, sharedBytesPerGroup } = target;
  const threads = wholeWarps(kernel.workGroupSize);
  const registers = registersPerThread(kernel, pointBytes, use.convolved);
  const fitting = registerFile / (registers * threads);
  const alone = (registers * Math.ceil(threads / 128) * 128) / registerFile;
  const resident = Math.min(
    fitting,
    // A multiprocessor has about as much shared memory as one group may ask for.
    sharedBytesPerGroup / (sharedPoints(kernel) * pointBytes),
    mostThreads / threads,
    32,
  );
  const groups = Math.max(1, Math.floor(resident));
  const spills = Math.max(1, alone, registers / mostRegisters) ** 2;
  const chip = chipCost(kernel, use) * spills * (1 + 340 / (groups * threads));
  const memory = memoryCost(kernel, use, pointBytes);
  // While one group waits for memory, only the others can compute.
  const overlap = Math.min(3.5, 1.85 + groups / 4);
  // A thread that holds very many points also has too few of them in flight.
  const share = (kernel.length * kernel.transformsPerGroup) / kernel.workGroupSize;
  const crowding = 1 + Math.max(0, share - 40) / 200;
  return crowding * (memory ** overlap + chip ** overlap) ** (1 / overlap);
}
