import {
  addPredictions,
  type Batch,
  type Candidate,
  fitTree,
  type ObliviousTree,
  rangeCount,
} from "./oblivious-tree.js";

/** What boosting fits. Only differences between the cells of one situation are learnt. */
export interface BoostingTask {
  readonly columns: readonly Uint8Array[];
  /** The first columns tell situations apart, and the rest also tell choices apart. */
  readonly keyLength: number;
  readonly starts: Int32Array;
  readonly targets: Float64Array;
  readonly weights: Float64Array;
  /** The situations to learn from. */
  readonly situations: readonly number[];
}

const settings = {
  trees: 180,
  rate: 0.2,
  damping: 10,
  /** The columns tried at each level, and the share of them that tell of the choice. */
  candidates: 7,
  choiceShare: 0.45,
  /** Each tree sees this share of the situations, but no more than about this many cells. */
  batchShare: 0.6,
  batchCells: 5000,
};

/** Fills the batch with some situations' cells, whose residuals sum to 0 within each situation. */
function fillBatch(
  { starts, targets, weights }: BoostingTask,
  situations: readonly number[],
  predictions: Float64Array,
  batch: Batch,
): void {
  let size = 0;
  for (const situation of situations) {
    const start = starts[situation] as number;
    const end = starts[situation + 1] as number;
    let sum = 0;
    let total = 0;
    for (let cell = start; cell < end; cell++) {
      sum +=
        ((targets[cell] as number) - (predictions[cell] as number)) * (weights[cell] as number);
      total += weights[cell] as number;
    }
    for (let cell = start; cell < end; cell++, size++) {
      const residual = (targets[cell] as number) - (predictions[cell] as number) - sum / total;
      batch.cells[size] = cell;
      batch.weights[size] = weights[cell] as number;
      batch.residuals[size] = residual * (weights[cell] as number);
    }
  }
  batch.size = size;
}

/** The columns that vary, each with the least shift that merges its bins into few enough ranges. */
function varyingColumns(columns: readonly Uint8Array[]): Omit<Candidate, "offset">[] {
  return columns.flatMap((bins, column) => {
    let last = 0;
    for (let cell = 0; cell < bins.length; cell++) last = Math.max(last, bins[cell] as number);
    const shift = Math.max(0, Math.ceil(Math.log2(last / (rangeCount - 1))));
    return last > 0 ? [{ column, shift }] : [];
  });
}

/**
 * Gradient boosting in which each tree sees some of the situations, and each level a few columns
 * cut at a few random places. Many such rough trees add up to smooth boundaries.
 */
export function boost(task: BoostingTask, effort: number, random: () => number): ObliviousTree[] {
  const varying = varyingColumns(task.columns);
  const ofKey = varying.filter(({ column }) => column < task.keyLength);
  const ofChoice = varying.filter(({ column }) => column >= task.keyLength);
  if (ofChoice.length === 0) return [];
  const candidatesAt = (level: number): Candidate[] =>
    Array.from({ length: settings.candidates }, () => {
      // As residuals sum to 0 in each situation, a first question about the key would learn nothing.
      const isOfChoice = level === 0 || ofKey.length === 0 || random() < settings.choiceShare;
      const pool = isOfChoice ? ofChoice : ofKey;
      const { column, shift } = pool[Math.floor(random() * pool.length)] as Candidate;
      return { column, shift, offset: Math.floor(random() * 2 ** shift) };
    });
  const cellCount = task.targets.length;
  const predictions = new Float64Array(cellCount);
  const batch: Batch = {
    size: 0,
    cells: new Int32Array(cellCount),
    residuals: new Float64Array(cellCount),
    weights: new Float64Array(cellCount),
    leaves: new Uint8Array(cellCount),
    damping: Math.min(settings.damping, cellCount / 200),
  };
  const share = Math.min(settings.batchShare, (effort * settings.batchCells) / cellCount);
  const rate = Math.min(0.4, settings.rate / Math.sqrt(effort));
  // A few dozen cells are fitted long before a few thousand are.
  const treeCount = Math.ceil(Math.min(effort * settings.trees, 20 + cellCount / 4));
  return Array.from({ length: treeCount }, () => {
    fillBatch(
      task,
      task.situations.filter(() => random() < share),
      predictions,
      batch,
    );
    const tree = fitTree(task.columns, candidatesAt, batch, rate);
    addPredictions([tree], task.columns, predictions);
    return tree;
  });
}
