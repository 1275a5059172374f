import { type RankingTree, type Split, TreeError, yes } from "./tree.js";

function isIndex(value: number, length: number): boolean {
  return Number.isInteger(value) && value >= 0 && value < length;
}

function childFault(
  child: number,
  position: number,
  splitCount: number,
  leafCount: number,
): string | undefined {
  if (!Number.isInteger(child) || child < -leafCount) return "is neither a split nor a leaf";
  if (child >= splitCount) return "is past the end of the tree";
  if (child >= 0 && child <= position) return "does not come after its parent";
  return undefined;
}

function validateSplits(splits: readonly Split[], keyLength: number, leafCount: number): void {
  splits.forEach(({ feature, threshold, atMost, above }, position) => {
    if (!isIndex(feature, keyLength)) {
      throw new TreeError(`split ${position}: feature ${feature} is not in a key of ${keyLength}`);
    }
    if (typeof threshold !== "number" || Number.isNaN(threshold)) {
      throw new TreeError(`split ${position}: threshold ${threshold} is not a number`);
    }
    for (const child of [atMost, above]) {
      const fault = childFault(child, position, splits.length, leafCount);
      if (fault) throw new TreeError(`split ${position}: child ${child} ${fault}`);
    }
  });
}

/**
 * Throws a {@link TreeError} unless every path ends in yes or no, and some child says yes. Shared
 * and unreachable splits are allowed.
 *
 * @param splits - The tree to check, with its root first.
 * @param keyLength - How many features a key has.
 * @example
 * ```js
 * import { no, validateVerdictTree, yes } from "@kernelpick/decision-tree";
 *
 * validateVerdictTree([{ feature: 0, threshold: 64, atMost: yes, above: no }], 1);
 * ```
 */
export function validateVerdictTree(splits: readonly Split[], keyLength: number): void {
  if (splits.length === 0) throw new TreeError("the tree has no splits");
  validateSplits(splits, keyLength, 2);
  if (!splits.some(({ atMost, above }) => atMost === yes || above === yes)) {
    throw new TreeError("the tree never says yes");
  }
}

/**
 * Throws a {@link TreeError} unless every path ends in a leaf that ranks existing choices.
 *
 * @param tree - The tree to check, such as one read from a file.
 * @param keyLength - How many features a key has.
 * @param choiceCount - How many choices there are.
 * @example
 * ```js
 * import { validateRankingTree } from "@kernelpick/decision-tree";
 *
 * const splits = [{ feature: 0, threshold: 64, atMost: -1, above: -2 }];
 * validateRankingTree({ splits, leaves: [[0], [1]] }, 1, 2); // with one choice it would throw
 * ```
 */
export function validateRankingTree(
  { splits, leaves }: RankingTree,
  keyLength: number,
  choiceCount: number,
): void {
  if (leaves.length === 0) throw new TreeError("the tree has no leaves");
  validateSplits(splits, keyLength, leaves.length);
  leaves.forEach((ranking, leaf) => {
    const stray = ranking.find((choice) => !isIndex(choice, choiceCount));
    if (stray !== undefined) {
      throw new TreeError(`leaf ${leaf}: there is no choice ${stray} among ${choiceCount}`);
    }
  });
}
