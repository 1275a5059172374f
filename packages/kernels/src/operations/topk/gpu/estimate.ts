import type { TopkProblem } from "@kernelpick/problem-key";
import { countLines, topkWork } from "../operands.js";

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
