import type { RankingTree } from "../tree.js";
import { binKeys } from "./bins.js";
import { pruneByCrossValidation } from "./cross-validate.js";
import type { Ensemble } from "./ensemble.js";
import type { Sample } from "./examples.js";
import { grow, type Node } from "./grow.js";
import { label, type Point } from "./transfer-set.js";

/** What one tree is distilled from. */
export interface Distillation {
  readonly ensemble: Ensemble;
  /** The choices that the tree ranks. Points and held-out samples have no others. */
  readonly offered: readonly number[];
  readonly points: readonly Point[];
  /** For each member of the ensemble, the samples that it never saw, by their positions. */
  readonly folds: readonly ReadonlyMap<number, Sample>[];
  readonly maxLeaves: number;
}

/** The loss at which a node is left to be a leaf. A fold's tree only ranks prices, so can be coarser. */
const leastLoss = { tree: 5e-6, fold: 4e-5 };
/** About how many variations a fold's tree takes, and the greatest share of them. */
const perFold = { points: 1500, share: 0.5 };

/** Grows a tree on the ensemble's predictions, and gives its mean regret on held-out samples. */
export function distil(
  { ensemble, offered, points, folds, maxLeaves }: Distillation,
  random: () => number,
): { tree: RankingTree; regret: number } {
  const { objective } = ensemble;
  const predictions = ensemble.predict(points);
  const keys = binKeys(points.map(({ key }) => key));
  // A node's work grows with the number of choices, so the offered ones are numbered afresh.
  const places = new Map(offered.map((choice, place) => [choice, place]));
  const renumbered = (sample: Sample): Sample => ({
    ...sample,
    choices: sample.choices.map((choice) => places.get(choice) as number),
  });

  function growOn(takes: (point: Point) => boolean, least: number, member?: number): Node {
    const taken = [...points.keys()].filter((at) => takes(points[at] as Point));
    const sampleAt = (at: number): Sample => {
      const own = predictions[at]?.filter((_, one) => one === (member ?? one)) ?? [];
      return renumbered(label(points[at] as Point, own, objective));
    };
    return grow(keys, taken, sampleAt, offered.length, least);
  }

  const share = Math.min(perFold.share, perFold.points / points.length);
  const foldTrees = folds.map((fold, member) => ({
    root: growOn(
      ({ origin, measured }) => !fold.has(origin) && (!!measured || random() < share),
      leastLoss.fold,
      member,
    ),
    heldOut: [...fold.values()].map(renumbered),
  }));
  const root = growOn(() => true, leastLoss.tree);
  const { tree, regret } = pruneByCrossValidation(
    root,
    foldTrees,
    maxLeaves,
    objective.ensembleWeight,
  );
  const leaves = tree.leaves.map((leaf) => leaf.map((place) => offered[place] as number));
  return { tree: { ...tree, leaves }, regret };
}
