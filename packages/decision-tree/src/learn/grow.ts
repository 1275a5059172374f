import type { BinnedKeys } from "./bins.js";
import { bestCut, type Merited, withMerits } from "./cut.js";
import type { Sample } from "./examples.js";
import { rankChoices } from "./ranking.js";

/** A node of a tree that is not yet pruned, and so may still become a leaf. */
export interface Node {
  readonly order: readonly number[];
  /** What its samples would lose if it were a leaf, as a share of the whole tree's weight. */
  readonly loss: number;
  readonly fork?: {
    readonly feature: number;
    readonly threshold: number;
    readonly atMost: Node;
    readonly above: Node;
  };
}

/** Bounds the cost of a look-up. */
const maxDepth = 20;

/** What a choice is taken to lose before anything is known of it. */
const unknownLoss = 0.3;

/**
 * Grows a tree on some of the binned keys, until no node loses more than `leastLoss`.
 * `sampleAt` gives the losses for a key's position.
 */
export function grow(
  keys: BinnedKeys,
  positions: readonly number[],
  sampleAt: (position: number) => Sample,
  choiceCount: number,
  leastLoss: number,
): Node {
  const labelled: Merited[] = [];
  for (const position of positions) labelled[position] = withMerits(sampleAt(position));
  const totalWeight = labelled.reduce((sum, { weight }) => sum + weight, 0);

  function growNode(members: readonly number[], inherited: Float64Array, depth: number): Node {
    const samples = members.map((position) => labelled[position] as Merited);
    const { order, scores, losses } = rankChoices(samples, inherited);
    const loss =
      samples.reduce((sum, { weight }, at) => sum + weight * (losses[at] as number), 0) /
      totalWeight;
    const cut =
      loss > leastLoss && depth < maxDepth && bestCut(samples, members, keys, choiceCount);
    if (!cut) return { order, loss };
    const { feature, bin } = cut;
    const isAbove = (position: number): boolean => (keys.bins[feature]?.[position] as number) > bin;
    const fork = {
      feature,
      threshold: keys.thresholdOf(feature, bin),
      atMost: growNode(
        members.filter((position) => !isAbove(position)),
        scores,
        depth + 1,
      ),
      above: growNode(members.filter(isAbove), scores, depth + 1),
    };
    return { order, loss, fork };
  }

  return growNode(positions, new Float64Array(choiceCount).fill(unknownLoss), 0);
}
