import type { RankingTree, Split } from "../tree.js";
import type { Node } from "./grow.js";

/** A pruned tree, with what it loses on the samples that it was grown on. */
export interface Pruned {
  readonly root: Node;
  readonly leafCount: number;
  readonly loss: number;
}

/** The subtree with the least sum of its loss and a price for each leaf. */
export function prune({ order, loss, fork }: Node, leafPrice: number): Pruned {
  const leaf = { root: { order, loss }, leafCount: 1, loss };
  if (!fork) return leaf;
  const atMost = prune(fork.atMost, leafPrice);
  const above = prune(fork.above, leafPrice);
  const leafCount = atMost.leafCount + above.leafCount;
  const splitLoss = atMost.loss + above.loss;
  if (loss - splitLoss <= leafPrice * (leafCount - 1)) return leaf;
  const root = { order, loss, fork: { ...fork, atMost: atMost.root, above: above.root } };
  return { root, leafCount, loss: splitLoss };
}

/** Prunes at the least price, from `leafPrice` up, that leaves at most `maxLeaves`. */
export function pruneToSize(root: Node, leafPrice: number, maxLeaves: number): Pruned {
  let pruned = prune(root, leafPrice);
  for (let price = leafPrice; pruned.leafCount > maxLeaves; price *= 1.05) {
    pruned = prune(pruned.root, price);
  }
  return pruned;
}

/** Lays a tree out with every split ahead of its children. */
export function flatten(root: Node): RankingTree {
  const splits: Split[] = [];
  const leaves: (readonly number[])[] = [];
  function place({ order, fork }: Node): number {
    if (!fork) return -leaves.push(order);
    const position = splits.length++;
    const { feature, threshold } = fork;
    splits[position] = { feature, threshold, atMost: place(fork.atMost), above: place(fork.above) };
    return position;
  }
  place(root);
  return { splits, leaves };
}
