import { Fitter } from "./fitter.js";
import { type Column, type Quartet, Tallier } from "./histograms.js";
import { shuffled } from "./random.js";
import { blockSize, CellBlock, type RegressionTree } from "./regression-tree.js";

/** What boosting fits. Only differences between the cells of one situation are learnt. */
export interface BoostingTask {
  readonly columns: readonly Uint8Array[];
  /** The first columns tell situations apart, and the rest also tell choices apart. */
  readonly keyLength: number;
  readonly starts: Int32Array;
  readonly targets: Float64Array;
  readonly weights: Float64Array;
}

/** What one model may learn from. */
export interface Share {
  /** In rising order. */
  readonly situations: readonly number[];
  mayAsk(column: number): boolean;
}

const settings = {
  trees: 80,
  rate: 0.3,
  damping: 10,
  /** Each tree sees these shares of the columns, but no fewer than `leastColumns` of either kind. */
  keyShare: 0.3,
  choiceShare: 0.45,
  leastColumns: 8,
  /** Each tree sees this share of the situations, but no more than about this many cells. */
  batchShare: 0.7,
  batchCells: 20_000,
};

function varyingColumns(columns: readonly Uint8Array[]): Column[] {
  return columns.flatMap((bins, position) => {
    let last = 0;
    for (let cell = 0; cell < bins.length; cell++) last = Math.max(last, bins[cell] as number);
    return last > 0 ? { position, bins, binCount: last + 1 } : [];
  });
}

/** Draws about a share of the columns. If they run out, the last quartet repeats some. */
function drawQuartets(columns: readonly Column[], share: number, random: () => number): Quartet[] {
  const pool = shuffled(columns, random);
  const count = Math.min(pool.length, Math.max(settings.leastColumns, share * pool.length));
  const take = (at: number): Column => pool[at % pool.length] as Column;
  return Array.from({ length: Math.ceil(count / 4) }, (_, quartet): Quartet => {
    const first = 4 * quartet;
    return [take(first), take(first + 1), take(first + 2), take(first + 3)];
  });
}

/** Gradient boosting in which each tree sees some of the situations and some of the columns. */
export class Booster {
  private readonly columns: readonly Column[];
  private readonly blocks: readonly CellBlock[];
  private readonly residuals: Float64Array;
  private readonly batch: Int32Array;
  private readonly fitter: Fitter;

  constructor(
    private readonly task: BoostingTask,
    private readonly effort: number,
  ) {
    const { columns, starts, weights } = task;
    const cellCount = weights.length;
    const owners = new Int32Array(cellCount);
    for (let at = 0; at + 1 < starts.length; at++) owners.fill(at, starts[at], starts[at + 1]);
    this.columns = varyingColumns(columns);
    this.blocks = Array.from({ length: Math.ceil(cellCount / blockSize) }, (_, at) =>
      new CellBlock(columns).moveTo(at * blockSize),
    );
    this.residuals = new Float64Array(cellCount);
    this.batch = new Int32Array(cellCount);
    this.fitter = new Fitter(
      new Tallier(owners, { residuals: this.residuals, weights }),
      cellCount,
      {
        rate: Math.min(0.4, settings.rate / Math.sqrt(effort)),
        damping: Math.min(settings.damping, cellCount / 200),
      },
    );
  }

  /** The trees of one model, whose predictions add up. */
  boost({ situations, mayAsk }: Share, random: () => number): RegressionTree[] {
    const { task, effort } = this;
    const columns = this.columns.filter(({ position }) => mayAsk(position));
    const ofKey = columns.filter(({ position }) => position < task.keyLength);
    const ofChoice = columns.filter(({ position }) => position >= task.keyLength);
    if (ofChoice.length === 0) return [];
    const cellCount = task.weights.length;
    const predictions = new Float64Array(cellCount);
    const share = Math.min(settings.batchShare, (effort * settings.batchCells) / cellCount);
    // A few dozen cells are fitted long before a few thousand are.
    const treeCount = Math.ceil(Math.min(effort * settings.trees, 20 + cellCount / 4));
    return Array.from({ length: treeCount }, () => {
      const drawn = situations.filter(() => random() < share);
      const tree = this.fitter.fit(this.fillBatch(drawn, predictions), {
        ofKey: drawQuartets(ofKey, settings.keyShare, random),
        ofChoice: drawQuartets(ofChoice, settings.choiceShare, random),
      });
      for (const block of this.blocks) block.addPredictions(tree, predictions);
      return tree;
    });
  }

  /** Gives some situations' cells, and sets their residuals, which sum to 0 within each situation. */
  private fillBatch(situations: readonly number[], predictions: Float64Array): Int32Array {
    const { starts, targets, weights } = this.task;
    const { batch, residuals } = this;
    let size = 0;
    for (const situation of situations) {
      const start = starts[situation] as number;
      const end = starts[situation + 1] as number;
      let sum = 0;
      let total = 0;
      for (let cell = start; cell < end; cell++) {
        const weight = weights[cell] as number;
        residuals[cell] = ((targets[cell] as number) - (predictions[cell] as number)) * weight;
        sum += residuals[cell] as number;
        total += weight;
      }
      for (let cell = start; cell < end; cell++) {
        (residuals[cell] as number) -= (sum / total) * (weights[cell] as number);
        batch[size++] = cell;
      }
    }
    return batch.subarray(0, size);
  }
}
