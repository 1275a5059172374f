// One tree is too jumpy a learner for a few hundred examples. So a committee of boosted models
// learns from them, judges many more situations, and the tree is grown on those judgements.
import { findLeaf, type RankingTree, rank, TreeError } from "../tree.js";
import type { DescribeChoice } from "./cells.js";
import { Committee, harden } from "./committee.js";
import {
  type Example,
  isInformative,
  lossUnder,
  placesOf,
  regretsOf,
  type Sample,
  type Situation,
  validateExamples,
} from "./examples.js";
import { binKeys, grow, type Node } from "./grow.js";
import { authorityOver, consensus, type Lesson, label, planLessons } from "./lessons.js";
import { flatten, type Pruned, pruneToSize } from "./prune.js";
import { seededRandom, shuffled } from "./random.js";

/** What {@link trainTree} may be told besides the examples. */
export interface TrainOptions {
  /** The most leaves; 256 by default. Cross-validation may settle on fewer. */
  readonly maxLeaves?: number;
  /** The same seed and examples give the same tree. */
  readonly seed?: number;
  /** Scales the work done: 1 by default, and about 0.3 for a quick, slightly worse tree. */
  readonly effort?: number;
  /** Lets what is learnt of one choice carry over to similar ones. */
  readonly describeChoice?: DescribeChoice;
  /** Invents a plausible situation near an example's, so that the tree learns the gaps as well. */
  readonly vary?: (example: number, random: () => number) => Situation | undefined;
}

/** A learnt tree, and how far to trust it. */
export interface TrainedTree {
  /** Every leaf ranks every choice. */
  readonly tree: RankingTree;
  /**
   * The weighted geometric mean of best cost over chosen cost, on groups held out in turn. The
   * chosen cost is that of the first ranked choice that was tried. Null with only one group.
   */
  readonly heldOutEfficiency: number | null;
  /** The efficiency that the tree's choice is expected to lose, from 0 to 1; 1 if it has no choice. */
  doubt(situation: Situation): number;
}

const foldCount = 5;

/** The mean losses that a leaf may be asked to save, from the least up. */
const leafPrices = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512].map((step) => step * 2e-6);

/** Deals groups into folds, and gives each example's. */
function dealFolds(examples: readonly Example[], random: () => number): number[] {
  const groups = examples.map(({ group }, at) => (group === undefined ? at : `group ${group}`));
  const dealt = shuffled(new Set(groups), random);
  const folds = new Map(dealt.map((group, at) => [group, at % foldCount]));
  return groups.map((group) => folds.get(group) as number);
}

/** Weighs samples so that their mean weight is 1. */
function toSamples(examples: readonly Example[]): Sample[] {
  const mean = examples.reduce((sum, { weight = 1 }) => sum + weight / examples.length, 0);
  return examples.map((example) => regretsOf({ ...example, weight: (example.weight ?? 1) / mean }));
}

function regretOn(root: Node, samples: readonly Sample[]): number {
  const { splits, leaves } = flatten(root);
  const places = leaves.map(placesOf);
  return samples.reduce(
    (sum, sample) =>
      sum + sample.weight * lossUnder(places[findLeaf(splits, sample.key)] as Int32Array, sample),
    0,
  );
}

/** A tree that was grown without one fold, and that fold's samples. */
interface Rehearsal {
  readonly root: Node;
  readonly heldOut: readonly Sample[];
}

/**
 * Prunes at the price that does best. Held-out regret alone is too noisy a guide on small data, so
 * the tree's own loss on its lessons counts as well.
 */
function pruneByRehearsal(
  root: Node,
  rehearsals: readonly Rehearsal[],
  maxLeaves: number,
  authority: number,
): { tree: RankingTree; regret: number } {
  const count = rehearsals.reduce((sum, { heldOut }) => sum + heldOut.length, 0);
  const { pruned, regret } = leafPrices
    .map((price) => {
      const pruneOne = (node: Node): Pruned => pruneToSize(node, price, maxLeaves);
      const regret = rehearsals.reduce(
        (sum, one) => sum + regretOn(pruneOne(one.root).root, one.heldOut) / count,
        0,
      );
      return { pruned: pruneOne(root), regret };
    })
    .reduce((a, b) =>
      b.regret + authority * b.pruned.loss <= a.regret + authority * a.pruned.loss ? b : a,
    );
  return { tree: flatten(pruned.root), regret };
}

function doubtOf(tree: RankingTree, committee: Committee, situation: Situation): number {
  const chosen = rank(tree, situation.key).find((choice) => situation.choices.includes(choice));
  if (chosen === undefined) return 1;
  const at = situation.choices.indexOf(chosen);
  const [opinions = []] = committee.predict([situation]);
  const regrets = opinions.map((opinion) => harden(consensus([opinion])[at] as number));
  return 1 - Math.exp(-regrets.reduce((sum, regret) => sum + regret, 0) / regrets.length);
}

/**
 * Learns a tree whose leaves rank choices so as to lose the least against the best choice.
 * @throws {@link TreeError} if the examples are ragged, or a cost is not positive.
 */
export function trainTree(examples: readonly Example[], options: TrainOptions = {}): TrainedTree {
  const { maxLeaves = 256, seed = 1, effort = 1, vary } = options;
  if (!(maxLeaves >= 1)) throw new TreeError(`maxLeaves must be at least 1, not ${maxLeaves}`);
  if (!(effort > 0 && effort <= 100))
    throw new TreeError(`effort must be above 0 and at most 100, not ${effort}`);
  validateExamples(examples);
  const random = seededRandom(seed);
  const choiceCount = examples[0]?.costs.length ?? 0;
  const positions = [...examples.keys()].filter((at) => isInformative(examples[at] as Example));
  const informative = positions.map((at) => examples[at] as Example);
  const samples = toSamples(informative);
  const foldOf = dealFolds(informative, random);
  const folds = new Set(foldOf).size > 1 ? [...new Set(foldOf)] : [];

  const authority = authorityOver(
    new Set(informative.map(({ group }, at) => group ?? -1 - at)).size,
  );

  const every = [...samples.keys()];
  const shares =
    folds.length > 0 ? folds.map((fold) => every.filter((at) => foldOf[at] !== fold)) : [every];
  const describeChoice =
    options.describeChoice ?? ((_: unknown, choice: number): number[] => [choice]);
  const committee = new Committee({ samples, shares, choiceCount, describeChoice, effort }, random);
  const lessons = planLessons(samples, effort, authority, (at) =>
    vary?.(positions[at] as number, random),
  );
  const opinions = committee.predict(lessons);
  const keys = binKeys(lessons.map(({ key }) => key));

  function teach(takes: (lesson: Lesson) => boolean, leastLoss: number, member?: number): Node {
    const taken = [...lessons.keys()].filter((at) => takes(lessons[at] as Lesson));
    const sampleAt = (at: number): Sample =>
      label(
        lessons[at] as Lesson,
        opinions[at]?.filter((_, one) => one === (member ?? one)) ?? [],
        authority,
      );
    return grow(keys, taken, sampleAt, choiceCount, leastLoss);
  }

  // Rehearsals only rank the prices, so they make do with half the variations and coarser trees.
  const rehearsals = folds.map((fold, member) => ({
    root: teach(
      ({ origin, measured }) => foldOf[origin] !== fold && (!!measured || random() < 0.5),
      2e-5,
      member,
    ),
    heldOut: samples.filter((_, at) => foldOf[at] === fold),
  }));
  const { tree, regret } = pruneByRehearsal(
    teach(() => true, 5e-6),
    rehearsals,
    maxLeaves,
    authority,
  );
  return {
    tree,
    heldOutEfficiency: folds.length > 0 ? Math.exp(-regret) : null,
    doubt: (situation) => doubtOf(tree, committee, situation),
  };
}
