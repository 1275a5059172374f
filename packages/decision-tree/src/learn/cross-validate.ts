import { findLeaf, type RankingTree } from "../tree.js";
import { lossUnder, placesOf, type Sample } from "./examples.js";
import type { Node } from "./grow.js";
import { flatten, type Pruned, pruneToSize } from "./prune.js";

/** A tree that was grown without one fold, and that fold's samples. */
export interface FoldTree {
  readonly root: Node;
  readonly heldOut: readonly Sample[];
}

/** The mean losses that a leaf may be asked to save, from the least up. */
const leafPrices = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512].map((step) => step * 2e-6);

function regretOn(root: Node, samples: readonly Sample[]): number {
  const { splits, leaves } = flatten(root);
  const places = leaves.map(placesOf);
  return samples.reduce(
    (sum, sample) =>
      sum + sample.weight * lossUnder(places[findLeaf(splits, sample.key)] as Int32Array, sample),
    0,
  );
}

/**
 * Prunes at the price that does best. Held-out regret alone is too noisy a guide on small data, so
 * the tree's own loss on the transfer set counts as well.
 */
export function pruneByCrossValidation(
  root: Node,
  foldTrees: readonly FoldTree[],
  maxLeaves: number,
  ensembleWeight: number,
): { tree: RankingTree; regret: number } {
  const count = foldTrees.reduce((sum, { heldOut }) => sum + heldOut.length, 0);
  const { pruned, regret } = leafPrices
    .map((price) => {
      const pruneOne = (node: Node): Pruned => pruneToSize(node, price, maxLeaves);
      const regret = foldTrees.reduce(
        (sum, one) => sum + regretOn(pruneOne(one.root).root, one.heldOut) / count,
        0,
      );
      return { pruned: pruneOne(root), regret };
    })
    .reduce((a, b) =>
      b.regret + ensembleWeight * b.pruned.loss <= a.regret + ensembleWeight * a.pruned.loss
        ? b
        : a,
    );
  return { tree: flatten(pruned.root), regret };
}
