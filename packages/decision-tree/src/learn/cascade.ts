// Most choices are plainly out of the race after a model's first trees, so only the leading ones
// are put to the rest.
import { blockSize, CellBlock, type RegressionTree } from "./regression-tree.js";

/** The trees of one boosted model, whose predictions add up. */
export type Model = readonly RegressionTree[];

/** Cells to be predicted. Situation i owns those from `starts[i]` up to `starts[i + 1]`. */
export interface CellBatch {
  readonly starts: Int32Array;
  readonly columns: readonly Uint8Array[];
  /** For each cell, the loss that a prediction adds to; by default none. */
  readonly estimates?: Float32Array;
}

/** The share of the trees that all choices meet. */
const earlyShare = 0.15;
/** The share of a situation's choices that go on, and the fewest that do. */
const finalists = { share: 0.25, least: 5 };

function predict(models: readonly Model[], columns: readonly Uint8Array[]): Float64Array[] {
  const cellCount = columns[0]?.length ?? 0;
  const predictions = models.map(() => new Float64Array(cellCount));
  const block = new CellBlock(columns);
  for (let first = 0; first < cellCount; first += blockSize) {
    block.moveTo(first);
    for (const [at, sums] of predictions.entries()) {
      for (const tree of models[at] ?? []) block.addPredictions(tree, sums);
    }
  }
  return predictions;
}

/** The cells that lead in each situation, by the mean of some predictions. */
function leaders(
  { starts, estimates }: CellBatch,
  predictions: readonly Float64Array[],
): Int32Array {
  const losses = Float64Array.from(estimates ?? new Float64Array(starts.at(-1) as number));
  for (const prediction of predictions) {
    for (let cell = 0; cell < losses.length; cell++) {
      (losses[cell] as number) += (prediction[cell] as number) / predictions.length;
    }
  }
  const cells: number[] = [];
  for (let situation = 0; situation + 1 < starts.length; situation++) {
    const start = starts[situation] as number;
    const end = starts[situation + 1] as number;
    const count = Math.max(finalists.least, Math.ceil(finalists.share * (end - start)));
    const bar = losses.slice(start, end).sort()[count - 1] ?? Infinity;
    for (let cell = start; cell < end; cell++)
      if ((losses[cell] as number) <= bar) cells.push(cell);
  }
  return Int32Array.from(cells);
}

function gather(column: Uint8Array, cells: Int32Array): Uint8Array {
  const gathered = new Uint8Array(cells.length);
  for (let at = 0; at < cells.length; at++) gathered[at] = column[cells[at] as number] as number;
  return gathered;
}

/** What each model predicts for each cell: fully for the leading ones, and roughly for the rest. */
export function cascade(models: readonly Model[], batch: CellBatch): Float64Array[] {
  const earlyCount = (model: Model): number => Math.ceil(earlyShare * model.length);
  const predictions = predict(
    models.map((model) => model.slice(0, earlyCount(model))),
    batch.columns,
  );
  const cells = leaders(batch, predictions);
  const refinements = predict(
    models.map((model) => model.slice(earlyCount(model))),
    batch.columns.map((column) => gather(column, cells)),
  );
  for (const [model, sums] of predictions.entries()) {
    const refinement = refinements[model] as Float64Array;
    for (let at = 0; at < cells.length; at++) {
      (sums[cells[at] as number] as number) += refinement[at] as number;
    }
  }
  return predictions;
}
