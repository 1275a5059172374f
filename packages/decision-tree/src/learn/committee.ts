import { chooseThresholds, toBins } from "./bins.js";
import { boost } from "./booster.js";
import {
  type Cells,
  type CellThresholds,
  type DescribeChoice,
  type Described,
  newColumn,
  toCells,
} from "./cells.js";
import { appraise } from "./estimates.js";
import type { Situation } from "./examples.js";
import { addPredictions, type ObliviousTree } from "./oblivious-tree.js";
import type { Syllabus } from "./syllabus.js";

/** One boosted model, which never saw one fold of the samples. */
interface Member {
  /** Each choice's mean loss, binned, by which the model knows choices that fare alike. */
  readonly records: Uint8Array;
  readonly trees: readonly ObliviousTree[];
}

/** What a committee is formed from. */
export interface Founding {
  readonly syllabus: Syllabus;
  /** For each member, the samples that it may learn from. */
  readonly shares: readonly (readonly number[])[];
  readonly choiceCount: number;
  readonly describeChoice: DescribeChoice;
  readonly effort: number;
}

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
  return toBins(means, chooseThresholds(means));
}

function columnsOf({ keyBins, choiceBins, choices }: Cells, records: Uint8Array): Uint8Array[] {
  const column = newColumn(choices.length);
  for (let cell = 0; cell < choices.length; cell++) {
    column[cell] = records[choices[cell] as number] as number;
  }
  return [...keyBins, ...choiceBins, column];
}

/**
 * Boosted models of every choice's loss, one for each fold. Together they teach the tree; apart
 * they test it on samples that they never saw, and show by their discord where data is lacking.
 */
export class Committee {
  readonly syllabus: Syllabus;
  private readonly members: readonly Member[];
  private readonly thresholds: CellThresholds;
  private readonly describeChoice: DescribeChoice;

  constructor(
    { syllabus, shares, choiceCount, describeChoice, effort }: Founding,
    random: () => number,
  ) {
    const { samples, targets, weights, estimateCost } = syllabus;
    const { cells, thresholds } = toCells(samples, describeChoice);
    const common = { keyLength: cells.keyBins.length, starts: cells.starts, targets, weights };
    this.syllabus = syllabus;
    this.thresholds = thresholds;
    this.describeChoice = describeChoice;
    this.members = shares.map((situations) => {
      // With estimates most choices were tried once, and a record would give that cost away.
      const records = recordsOf(cells, targets, estimateCost ? [] : situations, choiceCount);
      const task = { ...common, columns: columnsOf(cells, records), situations };
      return { records, trees: boost(task, syllabus.boosting * Math.sqrt(effort), random) };
    });
  }

  /** For each situation and member, the loss of each available choice, up to a constant. */
  predict(situations: readonly Situation[]): Float64Array[][] {
    const { estimateCost } = this.syllabus;
    if (!estimateCost) return this.consult(situations);
    const appraisals = situations.map((situation) => appraise(situation, estimateCost));
    const corrections = this.consult(appraisals.map(({ hopeful }) => hopeful));
    return appraisals.map(({ corrected }, at) => corrections[at]?.map(corrected) ?? []);
  }

  private consult(situations: readonly Described[]): Float64Array[][] {
    const { cells } = toCells(situations, this.describeChoice, this.thresholds);
    const opinions = this.members.map(({ records, trees }) => {
      const sums = new Float64Array(cells.choices.length);
      addPredictions(trees, columnsOf(cells, records), sums);
      return sums;
    });
    return situations.map((_, at) =>
      opinions.map((sums) => sums.subarray(cells.starts[at], cells.starts[at + 1])),
    );
  }
}
