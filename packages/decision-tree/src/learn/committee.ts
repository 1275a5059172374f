import { chooseThresholds, toBins } from "./bins.js";
import { boost } from "./booster.js";
import {
  type Cells,
  type CellThresholds,
  type DescribeChoice,
  newColumn,
  toCells,
} from "./cells.js";
import type { Sample, Situation } from "./examples.js";
import { addPredictions, type ObliviousTree } from "./oblivious-tree.js";

/** Regrets well below this are told apart finely, and those well above it only roughly. */
const fineRegret = 0.1;

/** The loss that is learnt in place of a regret, so that hopeless choices take up little room. */
export function soften(regret: number): number {
  return fineRegret * Math.log1p(regret / fineRegret);
}

export function harden(loss: number): number {
  return fineRegret * Math.expm1(loss / fineRegret);
}

/** A search drops the choices that look bad, so an untried one counts, faintly, as a poor one. */
const untried = { weight: 0.1, leastRegret: 0.5 };

/** One boosted model, which never saw one fold of the samples. */
interface Member {
  /** Each choice's mean loss, binned, by which the model knows choices that fare alike. */
  readonly records: Uint8Array;
  readonly trees: readonly ObliviousTree[];
}

/** What a committee is formed from. */
export interface Syllabus {
  readonly samples: readonly Sample[];
  /** For each member, the samples that it may learn from. */
  readonly shares: readonly (readonly number[])[];
  readonly choiceCount: number;
  readonly describeChoice: DescribeChoice;
  readonly effort: number;
}

function targetsOf(samples: readonly Sample[]): { targets: Float64Array; weights: Float64Array } {
  const targets: number[] = [];
  const weights: number[] = [];
  // Tempered, so that a few very frequent samples do not drown what the others have to teach.
  const mean = samples.reduce((sum, { weight }) => sum + Math.sqrt(weight), 0) / samples.length;
  for (const { losses, weight } of samples) {
    const tried = losses.filter((loss) => !Number.isNaN(loss)).sort((a, b) => a - b);
    const poor = Math.max(untried.leastRegret, tried[Math.floor(tried.length * 0.75)] ?? 0);
    for (const loss of losses) {
      targets.push(soften(Number.isNaN(loss) ? poor : loss));
      weights.push((Math.sqrt(weight) / mean) * (Number.isNaN(loss) ? untried.weight : 1));
    }
  }
  return { targets: Float64Array.from(targets), weights: Float64Array.from(weights) };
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
  private readonly members: readonly Member[];
  private readonly thresholds: CellThresholds;
  private readonly describeChoice: DescribeChoice;

  constructor(
    { samples, shares, choiceCount, describeChoice, effort }: Syllabus,
    random: () => number,
  ) {
    const { cells, thresholds } = toCells(samples, describeChoice);
    const { targets, weights } = targetsOf(samples);
    const common = { keyLength: cells.keyBins.length, starts: cells.starts, targets, weights };
    this.thresholds = thresholds;
    this.describeChoice = describeChoice;
    this.members = shares.map((situations) => {
      const records = recordsOf(cells, targets, situations, choiceCount);
      const task = { ...common, columns: columnsOf(cells, records), situations };
      return { records, trees: boost(task, effort, random) };
    });
  }

  /** For each situation and member, the loss of each available choice, up to a constant. */
  predict(situations: readonly Situation[]): Float64Array[][] {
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
