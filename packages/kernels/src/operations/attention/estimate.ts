import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { AttentionProblem } from "@kernelpick/problem-key";
import { machineOf, memoryMicros, overlapped } from "../../machine/machine.js";
import { storageBytes } from "../../storage.js";
import { attentionWork } from "./operands.js";
import { countBlocks, type Splitting } from "./splits.js";

/** What a GPU kernel's time depends on. */
export interface Costs extends Splitting {
  /** The multiply-adds that one unit does in a cycle of the main loop. */
  readonly productsPerCycle: number;
}

/**
 * The worst of the busiest unit's arithmetic, its traffic, and the whole device's. `stored` is the
 * problem as it lies in memory, where the kernel treats it as another.
 */
export function estimateBlocks(
  costs: Costs,
  problem: AttentionProblem,
  device: DeviceInfo,
  stored: AttentionProblem = problem,
): number {
  const { tileRows, tileKeys, productsPerCycle } = costs;
  const { queries, keys, window, causal, headSize, valueSize, type } = problem;
  const machine = machineOf(device);
  const { tiles, splits } = countBlocks(costs, problem, device);
  const longest = Math.ceil(Math.min(keys, window ? window + tileRows : keys) / tileKeys / splits);
  const typical =
    causal && !window ? longest * (1 - Math.min(queries, keys) / (2 * keys + 1)) + 0.5 : longest;
  const rounds = (tiles * splits) / machine.units;
  const steps = Math.max(longest, typical * (causal ? rounds : Math.ceil(rounds)));
  const stepElements = tileKeys * (headSize + valueSize);
  const stepCycles = overlapped(
    (tileRows * stepElements) / productsPerCycle,
    (stepElements * storageBytes[type]) / machine.cacheBytesPerCycle,
  );
  const waits = 1 + Math.ceil(rounds) / 2 + (splits > 1 ? 3 + splits / 16 : 0);
  return (
    machine.launchMicros +
    (waits * machine.waitCycles) / machine.cyclesPerMicro +
    overlapped(
      (steps * stepCycles) / machine.cyclesPerMicro,
      memoryMicros(attentionWork(stored).bytes, machine),
    )
  );
}
