import type { Column, Questions, Tallier } from "./histograms.js";
import { maxLeafCount, type RegressionTree } from "./regression-tree.js";

/** How boldly a tree follows the residuals. */
export interface Temper {
  /** The share of the residuals that one tree makes up. */
  readonly rate: number;
  /** Added to every leaf's weight, which draws small leaves towards 0. None weighs under half of it. */
  readonly damping: number;
}

/** The question that best explains a leaf's residuals, and by how much; no column if none does. */
interface Proposal {
  gain: number;
  column: Column | undefined;
  bound: number;
}

interface Leaf {
  readonly node: RegressionTree;
  readonly cells: Int32Array;
  readonly histogram: Float64Array;
  readonly proposal: Proposal;
}

/** What subtracting histograms may leave in an empty bin, or of a gain. */
const roundingError = 1e-9;

function propose(
  histogram: Float64Array,
  columns: readonly Column[],
  sum: number,
  weight: number,
  damping: number,
): Proposal {
  const best: Proposal = { gain: roundingError, column: undefined, bound: 0 };
  const unsplit = (sum * sum) / (weight + damping);
  let offset = 0;
  for (const column of columns) {
    let lowSum = 0;
    let lowWeight = 0;
    let previous = 0;
    for (let bin = 0; bin < column.binCount && 2 * (weight - lowWeight) >= damping; bin++) {
      const binWeight = histogram[offset + 2 * bin + 1] as number;
      if (binWeight < roundingError) continue;
      const gain =
        (lowSum * lowSum) / (lowWeight + damping) +
        ((sum - lowSum) * (sum - lowSum)) / (weight - lowWeight + damping) -
        unsplit;
      if (gain > best.gain && 2 * lowWeight >= damping) {
        best.gain = gain;
        best.column = column;
        best.bound = (previous + bin - 1) >> 1;
      }
      lowSum += histogram[offset + 2 * bin] as number;
      lowWeight += binWeight;
      previous = bin;
    }
    offset += 2 * column.binCount;
  }
  return best;
}

/** Moves the cells whose bin is above the bound to the end, keeping their order; gives the first. */
function partition(cells: Int32Array, bins: Uint8Array, bound: number, spare: Int32Array): number {
  let low = 0;
  let high = 0;
  for (let at = 0; at < cells.length; at++) {
    const cell = cells[at] as number;
    const isAbove = (bound - (bins[cell] as number)) >>> 31;
    cells[low] = spare[high] = cell;
    low += 1 - isAbove;
    high += isAbove;
  }
  cells.set(spare.subarray(0, high), low);
  return low;
}

function subtract(histogram: Float64Array, part: Float64Array): void {
  for (let slot = 0; slot < part.length; slot++)
    (histogram[slot] as number) -= part[slot] as number;
}

/** Fits one regression tree after another, each by splitting the leaf that gains the most. */
export class Fitter {
  private readonly spare: Int32Array;
  private histograms = new Float64Array();

  constructor(
    private readonly tallier: Tallier,
    cellCount: number,
    private readonly temper: Temper,
  ) {
    this.spare = new Int32Array(cellCount);
  }

  /** Fits a tree to some cells, which must be in order, and are left rearranged. */
  fit(cells: Int32Array, questions: Questions): RegressionTree {
    const columns = [...questions.ofKey, ...questions.ofChoice].flat();
    const width = columns.reduce((sum, { binCount }) => sum + 2 * binCount, 0);
    if (this.histograms.length < width * maxLeafCount) {
      this.histograms = new Float64Array(width * maxLeafCount);
    }
    const leaves: Leaf[] = [];
    const histogramOf = (some: Int32Array): Float64Array => {
      const histogram = this.histograms.subarray(
        leaves.length * width,
        (leaves.length + 1) * width,
      );
      this.tallier.fill(histogram, some, questions);
      return histogram;
    };
    const root = this.leafOf(cells, histogramOf(cells), columns);
    leaves.push(root);
    while (leaves.length < maxLeafCount) {
      const leaf = leaves.reduce((a, b) => (b.proposal.gain > a.proposal.gain ? b : a));
      const { column, bound } = leaf.proposal;
      if (!column) break;
      const middle = partition(leaf.cells, column.bins, bound, this.spare);
      const [low, high] = [leaf.cells.subarray(0, middle), leaf.cells.subarray(middle)];
      // Only the smaller side is tallied; the other is what remains of the parent.
      const isLowSmaller = low.length < high.length;
      const smaller = histogramOf(isLowSmaller ? low : high);
      subtract(leaf.histogram, smaller);
      const atMost = this.leafOf(low, isLowSmaller ? smaller : leaf.histogram, columns);
      const above = this.leafOf(high, isLowSmaller ? leaf.histogram : smaller, columns);
      leaf.node.fork = { column: column.position, bound, atMost: atMost.node, above: above.node };
      leaves.splice(leaves.indexOf(leaf), 1, atMost, above);
    }
    return root.node;
  }

  private leafOf(cells: Int32Array, histogram: Float64Array, columns: readonly Column[]): Leaf {
    const { rate, damping } = this.temper;
    let sum = 0;
    let weight = 0;
    for (let slot = 0; slot < 2 * (columns[0] as Column).binCount; slot += 2) {
      sum += histogram[slot] as number;
      weight += histogram[slot + 1] as number;
    }
    const node = { value: (rate * sum) / (weight + damping), fork: undefined };
    return { node, cells, histogram, proposal: propose(histogram, columns, sum, weight, damping) };
  }
}
