import type { Problem } from "@kernelpick/problem-key";
import type { Priority, TensileSelection, TensileSolution } from "@kernelpick/selector/tensile";

/** What a library says to one distinct call. */
export interface Answer extends TensileSelection {
  readonly key: string;
  readonly problem: Problem;
  /** How the call differs from its problem. */
  readonly note?: string;
  readonly all?: readonly TensileSolution[];
  count: number;
}

/** A logic file's solutions go by position, and a serialised library's by index. */
function identify({ name, position, index, file }: TensileSolution): object {
  return { kernel: name, solution: position, index, file };
}

export function selectionRecord(answer: Answer): object {
  const { key, kernel, via, ranking, standing, tunedFor, matched, all, steps } = answer;
  return {
    key,
    ...(kernel ? identify(kernel) : { kernel: null, solution: null }),
    via,
    ranking: ranking.map(({ name }) => name),
    ranked: ranking.map(identify),
    parameters: kernel?.parameters,
    standing,
    tunedFor,
    distance: matched?.distance,
    all: all?.map(identify),
    explanation: steps,
  };
}

export function priorityRecord(answer: Answer & Priority): object {
  const { key, note, count, flops, share, standing, tunedFor, factor, kernel } = answer;
  return {
    key,
    note,
    count,
    flops,
    share,
    standing,
    tunedFor,
    factor,
    kernel: kernel?.name ?? null,
  };
}
