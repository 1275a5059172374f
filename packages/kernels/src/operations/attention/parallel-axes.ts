import type { AttentionProblem } from "@kernelpick/problem-key";
import type { ParallelAxis } from "../../family.js";
import { tensors } from "./operands.js";

/** Sequences, and then whole groups of heads. Parts keep the strides of the whole. */
export function attentionAxes(problem: AttentionProblem): ParallelAxis<AttentionProblem>[] {
  const group = problem.heads / problem.kvHeads;
  const offsets = (
    stride: "BatchStride" | "HeadStride",
    ofQueries: number,
    ofKeys: number,
  ): Record<string, number> =>
    Object.fromEntries(
      [...tensors, "mask" as const].map((name) => [
        name,
        (name === "k" || name === "v" ? ofKeys : ofQueries) * problem[`${name}${stride}`],
      ]),
    );
  return [
    {
      extent: problem.batch,
      slice: (start, batch) => ({
        problem: { ...problem, batch },
        offsets: { ...offsets("BatchStride", start, start), lengths: start },
      }),
    },
    {
      extent: problem.kvHeads,
      slice: (start, kvHeads) => ({
        problem: { ...problem, kvHeads, heads: kvHeads * group },
        offsets: offsets("HeadStride", start * group, start),
      }),
    },
  ];
}
