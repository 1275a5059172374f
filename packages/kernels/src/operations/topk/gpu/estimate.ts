import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { TopkProblem } from "@kernelpick/problem-key";
import { countLines, topkWork } from "../operands.js";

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

// One multiprocessor of an H100. Other cards differ, but rank the algorithms much alike.
const unit = { bytesPerMicro: 22_000, instructionsPerMicro: 130_000, threads: 1024, groups: 32 };
const launchMicros = 1.3;
const waitMicros = 0.6;
/** Between one thread's instructions, when too few warps are at hand to hide their latency. */
const instructionMicros = 0.003;

/** A launch takes as long as the worst of its traffic, its arithmetic and its latency. */
export function stageMicros(stage: Stage, { computeUnits, limits }: DeviceInfo): number {
  const { groups, threads, bytes, instructions, waits, sharedBytes = 1 } = stage;
  const groupsPerUnit = Math.ceil(groups / computeUnits);
  const room = Math.max(limits.sharedBytesPerGroup, 2 ** 16) / sharedBytes;
  const resident = Math.max(1, Math.floor(Math.min(unit.groups, unit.threads / threads, room)));
  const latency = waits * waitMicros + instructions * instructionMicros;
  const bounds = [
    bytes / (unit.bytesPerMicro * computeUnits),
    (groupsPerUnit * Math.max(32, threads) * instructions) / unit.instructionsPerMicro,
    Math.ceil(groupsPerUnit / resident) * latency,
  ];
  // They overlap well, but not perfectly.
  return launchMicros + Math.cbrt(bounds.reduce((sum, bound) => sum + bound ** 3, 0));
}

/** The traffic when a warp reads along a line: values that lie apart each cost part of a sector. */
export function bytesAlongLines(problem: TopkProblem): number {
  const { bytes } = topkWork(problem);
  return Math.min(bytes * problem.inner, Math.max(bytes, 18 * countLines(problem) * problem.n));
}

/** A thread's share of sorting entries by merging. */
export function sortInstructions(count: number, threads: number): number {
  const levels = Math.log2(Math.max(16, count));
  return Math.ceil(count / threads) * (80 + 5 * (levels * levels - 16));
}
