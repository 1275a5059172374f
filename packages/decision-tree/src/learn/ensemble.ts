import { chooseThresholds, toBins } from "./bins.js";
import { Booster } from "./booster.js";
import { cascade, type Model } from "./cascade.js";
import {
  type Cells,
  type CellThresholds,
  cellBinCount,
  type DescribeChoice,
  type Described,
  toCells,
} from "./cells.js";
import { screen } from "./estimates.js";
import type { Situation } from "./examples.js";
import type { Objective } from "./objective.js";

/** What an ensemble is formed from. */
export interface EnsembleOptions {
  readonly objective: Objective;
  /** For each member, the samples that it may learn from. */
  readonly shares: readonly (readonly number[])[];
  readonly choiceCount: number;
  readonly describeChoice: DescribeChoice;
  readonly effort: number;
}

/** Of more cells than this, the members learn from a random part, which bounds time and memory. */
const maxCells = 150_000;

/** Each choice's mean target, binned, by which a member knows choices that fare alike. */
function recordsOf(
  { starts, choices }: Cells,
  targets: Float64Array,
  situations: readonly number[],
  choiceCount: number,
): Uint8Array {
  const sums = new Float64Array(choiceCount);
  const counts = new Float64Array(choiceCount);
  for (const situation of situations) {
    for (let cell = starts[situation] as number; cell < (starts[situation + 1] as number); cell++) {
      (sums[choices[cell] as number] as number) += targets[cell] as number;
      (counts[choices[cell] as number] as number) += 1;
    }
  }
  const means = Float32Array.from(sums, (sum, choice) => sum / (counts[choice] as number));
  return toBins(means, chooseThresholds(means, cellBinCount));
}

/** The cells' own columns, and then one for each member's records. */
function columnsOf(
  { keyBins, choiceBins, choices }: Cells,
  records: readonly Uint8Array[],
): Uint8Array[] {
  const recorded = records.map((bins) =>
    new Uint8Array(choices.length).map((_, cell) => bins[choices[cell] as number] as number),
  );
  return [...keyBins, ...choiceBins, ...recorded];
}

/**
 * Boosted models of every choice's loss, one for each fold. Together they label the transfer set;
 * apart they test the tree on samples that they never saw, and show by their spread where data is lacking.
 */
export class Ensemble {
  readonly objective: Objective;
  private readonly members: readonly Model[];
  private readonly records: readonly Uint8Array[];
  private readonly thresholds: CellThresholds;
  private readonly describeChoice: DescribeChoice;

  constructor(
    { objective, shares, choiceCount, describeChoice, effort }: EnsembleOptions,
    random: () => number,
  ) {
    const cellCount = objective.samples.reduce((sum, { choices }) => sum + choices.length, 0);
    const taken = [...objective.samples.entries()].filter(() => random() < maxCells / cellCount);
    const samples = taken.map(([, sample]) => sample);
    const ownSamples = shares
      .map((share) => new Set(share))
      .map((share) => taken.flatMap(([position], at) => (share.has(position) ? at : [])));
    const { cells, thresholds } = toCells(samples, describeChoice);
    const targets = Float64Array.from(samples.flatMap((sample) => sample.targets));
    const weights = Float64Array.from(samples.flatMap((sample) => sample.weights));
    this.objective = objective;
    this.thresholds = thresholds;
    this.describeChoice = describeChoice;
    this.records = ownSamples.map((own) => recordsOf(cells, targets, own, choiceCount));

    const columns = columnsOf(cells, this.records);
    const task = {
      columns,
      keyLength: cells.keyBins.length,
      starts: cells.starts,
      targets,
      weights,
    };
    const booster = new Booster(task, objective.boosting * Math.sqrt(effort));
    const firstRecord = columns.length - shares.length;
    this.members = ownSamples.map((situations, member) => {
      // The others' records would tell it of the samples that it is tested on.
      const mayAsk = (column: number): boolean =>
        column < firstRecord || column === firstRecord + member;
      return booster.boost({ situations, mayAsk }, random);
    });
  }

  /** For each situation and member, the loss of each available choice, up to a constant. */
  predict(situations: readonly Situation[]): Float64Array[][] {
    const { estimateCost } = this.objective;
    if (!estimateCost) return this.predictCells(situations);
    const screenings = situations.map((situation) => screen(situation, estimateCost));
    const corrections = this.predictCells(screenings.map(({ contenders }) => contenders));
    return screenings.map(({ corrected }, at) => corrections[at]?.map(corrected) ?? []);
  }

  private predictCells(situations: readonly Described[]): Float64Array[][] {
    const { cells } = toCells(situations, this.describeChoice, this.thresholds);
    const predictions = cascade(this.members, {
      ...cells,
      columns: columnsOf(cells, this.records),
    });
    return situations.map((_, at) =>
      predictions.map((sums) => sums.subarray(cells.starts[at], cells.starts[at + 1])),
    );
  }
}
