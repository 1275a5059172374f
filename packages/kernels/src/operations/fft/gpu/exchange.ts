import { type StockhamPlan, sharedPoints } from "@kernelpick/fft-planner";
import type { Pass } from "./passes.js";

/** Where points lie in shared memory between two passes. */
export interface Exchange {
  /** The points that the writing pass has transformed together, which stay contiguous. */
  readonly block: number;
  /** From one block to the next, and from one line to the next. */
  readonly blockPitch: number;
  readonly linePitch: number;
}

/** Shared memory serves this many bytes at once, if no two of its words share a bank. */
const bankBytes = 128;
/** The pattern of conflicts shows within this many tasks. */
const sampledTasks = 128;

/** Finds the padding under which the writing and the reading pass meet the fewest bank conflicts. */
export function exchangeBetween(
  writer: Pass,
  reader: Pass,
  kernel: StockhamPlan,
  pointBytes: number,
): Exchange {
  const { length, transformsPerGroup: lines } = kernel;
  const banks = bankBytes / pointBytes;
  const span = writer.spanWritten;
  const block = span * writer.radix;
  const allowance = sharedPoints(kernel) / lines;

  /** The cycles that the first point of each task takes, relative to having no conflicts. */
  const cycles = (pass: Pass, linePitch: number, offset: (task: number) => number): number => {
    const perLine = length / pass.radix;
    const tasks = Math.min(sampledTasks, perLine * lines);
    let total = 0;
    for (let first = 0; first < tasks; first += banks) {
      const hits = new Uint8Array(banks);
      for (let task = first; task < Math.min(tasks, first + banks); task++) {
        const line = pass.across ? task % lines : Math.floor(task / perLine);
        const j = pass.across ? Math.floor(task / lines) : task % perLine;
        const bank = (line * linePitch + offset(j)) % banks;
        hits[bank] = (hits[bank] as number) + 1;
      }
      total += Math.max(...hits);
    }
    return total / Math.ceil(tasks / banks);
  };

  let best = { block, blockPitch: block, linePitch: length };
  let fewest = Number.POSITIVE_INFINITY;
  for (let blockPitch = block; blockPitch < block + banks; blockPitch++) {
    const tight = (length / block) * blockPitch;
    const widest = Math.min(allowance, tight + (lines > 1 ? banks - 1 : 0));
    for (let linePitch = tight; linePitch <= widest && fewest > 2; linePitch++) {
      const total =
        cycles(writer, linePitch, (j) => Math.floor(j / span) * blockPitch + (j % span)) +
        cycles(reader, linePitch, (j) => Math.floor(j / block) * blockPitch + (j % block));
      if (total < fewest) [best, fewest] = [{ block, blockPitch, linePitch }, total];
    }
  }
  return best;
}
