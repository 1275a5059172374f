// One tree is too jumpy a learner for a few hundred examples. So an ensemble of boosted models
// learns from them and labels many more situations, and the tree is distilled from those labels.
import { type RankingTree, rank, TreeError } from "../tree.js";
import type { DescribeChoice } from "./cells.js";
import { distil } from "./distil.js";
import { Ensemble } from "./ensemble.js";
import type { EstimateCost } from "./estimates.js";
import {
  among,
  type Example,
  isInformative,
  regretsOf,
  type Sample,
  type Situation,
  validateExamples,
} from "./examples.js";
import { contendersOf, forecastPortfolio } from "./forecast-portfolio.js";
import { fromEstimates, fromScratch } from "./objective.js";
import type { PortfolioStep } from "./portfolio.js";
import { seededRandom, shuffled } from "./random.js";
import { completed, meanLosses, type Point, transferSet } from "./transfer-set.js";

/** What {@link trainTree} may be told besides the examples. */
export interface TrainOptions {
  /** A name for each position in the keys. The tree keeps them, for `rank` and `formatTree`. */
  readonly features?: readonly string[];
  /** The most leaves; 256 by default. Cross-validation may settle on fewer. */
  readonly maxLeaves?: number;
  /** Ranks only the most useful choices, and no more than this many. By default it ranks all. */
  readonly maxChoices?: number;
  /** The same seed and examples give the same tree. */
  readonly seed?: number;
  /** Scales the work done: 1 by default, and about 0.3 for a quick, slightly worse tree. */
  readonly effort?: number;
  /** Lets what is learnt of one choice carry over to similar ones. */
  readonly describeChoice?: DescribeChoice;
  /** Lets the learner correct estimates rather than start from nothing, which takes far fewer costs. */
  readonly estimateCost?: EstimateCost;
  /**
   * Invents a plausible situation near an example's, so that the tree learns the gaps as well. Of
   * its choices, only those that are `offered` matter.
   */
  readonly vary?: (
    example: number,
    random: () => number,
    offered: ReadonlySet<number>,
  ) => Situation | undefined;
}

/** A learnt tree, and how far to trust it. */
export interface TrainedTree {
  /** Every leaf ranks the same choices. */
  readonly tree: RankingTree;
  /** With `maxChoices`, those choices, the most useful first, and what is expected of them. */
  readonly portfolio?: readonly PortfolioStep[];
  /**
   * The weighted geometric mean of best cost over chosen cost, on groups held out in turn. Where
   * the chosen one was not tried, its corrected estimate counts, or else the next that was tried.
   * Null with only one group.
   */
  readonly heldOutEfficiency: number | null;
  /** The efficiency that the tree's choice is expected to lose, from 0 to 1; 1 if it has no choice. */
  doubt(situation: Situation): number;
}

const foldCount = 5;
/** Picking the portfolio takes this share of the variations that the tree gets, up to some effort. */
const portfolioShare = { share: 0.15, fullEffort: 0.4 };
/** Estimates jump from one shape to the next, so a tree with fewer points a leaf would learn those. */
const leafSize = { points: 25, leastLeaves: 32 };

/** Deals groups into folds, and gives the examples of each. One group alone makes no fold. */
function dealFolds(
  examples: readonly Example[],
  random: () => number,
): { folds: number[][]; groupCount: number } {
  const groups = examples.map(({ group }, at) => (group === undefined ? at : `group ${group}`));
  const dealt = shuffled(new Set(groups), random);
  const foldOf = new Map(dealt.map((group, at) => [group, at % foldCount]));
  const folds = Array.from({ length: Math.min(foldCount, dealt.length) }, (_, fold) =>
    [...groups.keys()].filter((at) => foldOf.get(groups[at] as string) === fold),
  );
  return { folds: folds.length > 1 ? folds : [], groupCount: dealt.length };
}

/** Weighs samples so that their mean weight is 1. */
function toSamples(examples: readonly Example[]): Sample[] {
  const mean = examples.reduce((sum, { weight = 1 }) => sum + weight / examples.length, 0);
  return examples.map((example) => regretsOf({ ...example, weight: (example.weight ?? 1) / mean }));
}

function restricted({ key, choices }: Situation, offered: ReadonlySet<number>): Situation {
  return { key, choices: choices.filter((choice) => offered.has(choice)) };
}

/** The samples as a tree is tested on them. */
function answersOf(
  samples: readonly Sample[],
  offered: ReadonlySet<number>,
  ensemble: Ensemble,
): Sample[] {
  const known = samples.map((sample) =>
    among(sample, (choice, loss) => offered.has(choice) || !Number.isNaN(loss)),
  );
  const predictions = ensemble.objective.estimateCost && ensemble.predict(known);
  return known
    .map((sample, at) => (predictions ? completed(sample, predictions[at] ?? []) : sample))
    .map((sample) => among(sample, (choice) => offered.has(choice)));
}

function doubtOf(tree: RankingTree, ensemble: Ensemble, situation: Situation): number {
  const chosen = rank(tree, situation.key).find((choice) => situation.choices.includes(choice));
  if (chosen === undefined) return 1;
  const at = situation.choices.indexOf(chosen);
  const [predictions = []] = ensemble.predict([situation]);
  const regrets = predictions.map((one) =>
    ensemble.objective.regretOf(meanLosses([one])[at] as number),
  );
  return 1 - Math.exp(-regrets.reduce((sum, regret) => sum + regret, 0) / regrets.length);
}

function validateOptions({ maxLeaves, maxChoices, effort = 1 }: TrainOptions): void {
  for (const [name, limit = 1] of Object.entries({ maxLeaves, maxChoices })) {
    if (!(limit >= 1)) throw new TreeError(`${name} must be at least 1, not ${limit}`);
  }
  if (!(effort > 0 && effort <= 100))
    throw new TreeError(`effort must be above 0 and at most 100, not ${effort}`);
}

/**
 * Learns a tree whose leaves rank choices so as to lose the least against the best choice.
 *
 * @param examples - Each example's key, and what each choice costs on it.
 * @param options - The features' names, and limits on the tree's size.
 * @throws {@link TreeError} if the examples are ragged or not numbers, or a cost is not positive.
 * @example
 * ```js
 * import { rank, trainTree } from "@kernelpick/decision-tree";
 *
 * const examples = Array.from({ length: 100 }, (_, n) => ({ key: [n], costs: [n + 1, 50] }));
 * const { tree } = trainTree(examples, { features: ["n"] });
 * console.log(rank(tree, [10])[0], rank(tree, [90])[0]); // → 0 1
 * ```
 */
export function trainTree(examples: readonly Example[], options: TrainOptions = {}): TrainedTree {
  validateOptions(options);
  validateExamples(examples);
  const { features } = options;
  const width = examples[0]?.key.length;
  if (features && new Set(features).size !== width)
    throw new TreeError(
      `features must hold ${width} different names, one for each number in a key`,
    );
  const { maxLeaves = 256, maxChoices, seed = 1, effort = 1, estimateCost, vary } = options;
  const { describeChoice = (_: unknown, choice: number): number[] => [choice] } = options;
  const random = seededRandom(seed);
  const choiceCount = examples[0]?.costs.length ?? 0;
  const positions = [...examples.keys()].filter((at) => isInformative(examples[at] as Example));
  const informative = positions.map((at) => examples[at] as Example);
  const samples = toSamples(informative);
  const { folds, groupCount } = dealFolds(informative, random);

  const objective = estimateCost
    ? fromEstimates(samples, estimateCost)
    : fromScratch(samples, groupCount);
  const shares =
    folds.length > 0
      ? folds.map((fold) => folds.filter((other) => other !== fold).flat())
      : [[...samples.keys()]];
  const ensemble = new Ensemble({ objective, shares, choiceCount, describeChoice, effort }, random);

  function transferSetOn(offered: ReadonlySet<number>, part: number): Point[] {
    const own = samples.map((sample) => among(sample, (choice) => offered.has(choice)));
    return transferSet(own, objective, { effort, share: part }, (at) => {
      const situation = vary?.(positions[at] as number, random, offered);
      return situation && restricted(situation, offered);
    });
  }

  const { share, fullEffort } = portfolioShare;
  const survey = (): Point[] =>
    transferSetOn(
      contendersOf(samples, choiceCount),
      share / Math.sqrt(Math.max(1, effort / fullEffort)),
    );
  const portfolio = maxChoices
    ? forecastPortfolio(ensemble, survey(), choiceCount, maxChoices)
    : undefined;
  const offered = new Set(portfolio?.map(({ choice }) => choice) ?? examples[0]?.costs.keys());
  const answers = answersOf(samples, offered, ensemble);
  const points = transferSetOn(offered, 1);
  const supported = Math.max(leafSize.leastLeaves, points.length / leafSize.points);
  const distillation = {
    ensemble,
    offered: [...offered],
    points,
    folds: folds.map((fold) => new Map(fold.map((at) => [at, answers[at] as Sample]))),
    maxLeaves: estimateCost ? Math.min(maxLeaves, supported) : maxLeaves,
  };
  const { tree, regret } = distil(distillation, random);
  return {
    tree: features ? { ...tree, featureNames: [...features] } : tree,
    portfolio,
    heldOutEfficiency: folds.length > 0 ? Math.exp(-regret) : null,
    doubt: (situation) => doubtOf(tree, ensemble, restricted(situation, offered)),
  };
}
