/** How a row is dealt to threads, and how long that takes. */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { stageMicros } from "../../machine/stage.js";
import { movedBytes } from "./operands.js";
import type { RowProblem } from "./row-operation.js";

/** The vectors that a thread may hold. Threes suit the many widths that are 3 · 2ᵏ. */
export const loadCounts: readonly number[] = [1, 2, 3, 4, 6, 8];

export function powersOfTwo(least: number, most: number): number[] {
  return Array.from({ length: Math.log2(most / least) + 1 }, (_, step) => least * 2 ** step);
}

/** The fewest threads, a power of two, that hold a row with so many elements each. */
export function teamFor(n: number, elementsEach: number): number {
  return 2 ** Math.ceil(Math.log2(Math.max(1, n / elementsEach)));
}

export interface Pass {
  readonly groups: number;
  readonly threads: number;
  /** The threads that share a row, and what each holds. */
  readonly team: number;
  readonly loads: number;
  readonly vector: number;
  /** What combining a team's values costs each thread. */
  readonly combining: { readonly instructions: number; readonly waits: number };
}

/** One launch that reads and writes every operand. */
export function passMicros(pass: Pass, problem: RowProblem, device: DeviceInfo): number {
  const { groups, threads, team, loads, vector, combining } = pass;
  // Teams that read less than a line of the cache at a time waste part of each access.
  const waste = Math.max(1, 2 / team);
  // Threads that hold over 32 floats take so many registers that fewer of them are resident.
  const crowding = Math.max(1, (loads * vector) / 32);
  return stageMicros(
    {
      groups,
      threads,
      bytes: waste * movedBytes(problem),
      instructions: crowding * (30 + loads * (8 + 9 * vector) + combining.instructions),
      waits: crowding * (1 + combining.waits),
    },
    device,
  );
}
