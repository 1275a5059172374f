// Cells go down a tree as sets of bits, so one `and` puts a question to 32 of them.
import { cellBinCount } from "./cells.js";

/** A tree over binned columns. A cell goes `above` if its bin in `column` is more than `bound`. */
export interface RegressionTree {
  /** What it predicts, if it has no fork. */
  readonly value: number;
  fork:
    | {
        readonly column: number;
        readonly bound: number;
        readonly atMost: RegressionTree;
        readonly above: RegressionTree;
      }
    | undefined;
}

export const maxLeafCount = 63;

const wordCount = 64;
export const blockSize = 32 * wordCount;

/** A stack of the sets on the way to a node. Each is its words that are not 0: position, then bits. */
const sets = new Int32Array(2 * wordCount * (maxLeafCount + 1));

/** Fills `answers` with the set of the cells whose bin is above 0, then above 1, and so on. */
function answer(bins: Uint8Array, answers: Int32Array): void {
  answers.fill(0);
  // Or-ing bounds the last bin, with no branch.
  let lastBin = 0;
  for (let at = 0; at < bins.length; at++) {
    const bin = bins[at] as number;
    (answers[bin * wordCount + (at >> 5)] as number) |= 1 << at;
    lastBin |= bin;
  }
  // What is in one bin is above all lower ones.
  for (let word = 0; word < wordCount; word++) {
    let above = 0;
    for (let at = lastBin * wordCount + word; at >= 0; at -= wordCount) {
      const within = answers[at] as number;
      answers[at] = above;
      above |= within;
    }
  }
}

/** Up to {@link blockSize} consecutive cells, with the answer to every question that a tree can ask. */
export class CellBlock {
  /** For each column and bound, the set of the cells that are above it. */
  private readonly answers: Int32Array;
  private first = 0;
  private size = 0;

  constructor(private readonly columns: readonly Uint8Array[]) {
    this.answers = new Int32Array(columns.length * cellBinCount * wordCount);
  }

  moveTo(first: number): this {
    this.first = first;
    this.size = Math.min(blockSize, (this.columns[0] as Uint8Array).length - first);
    const stride = cellBinCount * wordCount;
    for (const [column, bins] of this.columns.entries()) {
      answer(
        bins.subarray(first, first + blockSize),
        this.answers.subarray(column * stride, (column + 1) * stride),
      );
    }
    return this;
  }

  /** Adds what a tree predicts for the block's cells to their places in `sums`. */
  addPredictions(tree: RegressionTree, sums: Float64Array): void {
    let end = 0;
    for (let left = this.size; left > 0; left -= 32, end += 2) {
      sets[end] = end / 2;
      sets[end + 1] = -1 >>> Math.max(0, 32 - left);
    }
    this.descend(tree, 0, end, sums);
  }

  private descend(node: RegressionTree, start: number, end: number, sums: Float64Array): void {
    const { value, fork } = node;
    if (!fork) {
      for (let at = start; at < end; at += 2) {
        const last = this.first + 32 * (sets[at] as number) + 31;
        for (let bits = sets[at + 1] as number; bits !== 0; bits &= bits - 1) {
          (sums[last - Math.clz32(bits & -bits)] as number) += value;
        }
      }
      return;
    }
    const { answers } = this;
    const base = (fork.column * cellBinCount + fork.bound) * wordCount;
    let low = start;
    let high = end;
    for (let at = start; at < end; at += 2) {
      const word = sets[at] as number;
      const above = (sets[at + 1] as number) & (answers[base + word] as number);
      const atMost = (sets[at + 1] as number) ^ above;
      sets[low] = sets[high] = word;
      sets[low + 1] = atMost;
      sets[high + 1] = above;
      low += 2 * isAny(atMost);
      high += 2 * isAny(above);
    }
    if (high > end) this.descend(fork.above, end, high, sums);
    if (low > start) this.descend(fork.atMost, start, low, sums);
  }
}

/** 1 if any bit is set, and else 0, with no branch for the processor to misjudge. */
function isAny(bits: number): number {
  return (bits | -bits) >>> 31;
}
