import { type Split, TreeError, verdict } from "./tree.js";
import { validateVerdictTree } from "./validate.js";

/** Ordered trees over one key, each of which says whether its value suits that key. */
export interface Forest<Value> {
  /** Asked in order. */
  readonly trees: readonly { readonly splits: readonly Split[]; readonly value: Value }[];
  /** The answer when no tree says yes. */
  readonly fallback?: Value;
}

/** How {@link chooseFromForest} judges values and trees. */
export interface ForestOptions<Value> {
  /** A tree whose value is not usable is passed over without being evaluated. */
  readonly isUsable?: (value: Value) => boolean;
  /** Stands in for {@link verdict}, to trace a tree's path. */
  readonly decide?: (splits: readonly Split[], key: ArrayLike<number>, tree: number) => boolean;
}

/**
 * Throws a {@link TreeError} that names the first malformed tree.
 *
 * @param forest - The forest to check, such as one read from a file.
 * @param keyLength - How many features a key has.
 * @example
 * ```js
 * import { no, validateForest, yes } from "@kernelpick/decision-tree";
 *
 * const splits = [{ feature: 1, threshold: 8, atMost: yes, above: no }];
 * validateForest({ trees: [{ value: "thin", splits }] }, 2); // with 1 it would throw
 * ```
 */
export function validateForest(forest: Forest<unknown>, keyLength: number): void {
  forest.trees.forEach(({ splits }, position) => {
    try {
      validateVerdictTree(splits, keyLength);
    } catch (error) {
      throw error instanceof TreeError
        ? new TreeError(`tree ${position}: ${error.message}`)
        : error;
    }
  });
}

/**
 * The value of the first usable tree that says yes, else a usable fallback, else undefined.
 *
 * @param forest - The trees, in the order in which they are asked, and the fallback.
 * @param key - A number for each feature.
 * @param options - Which values are usable, and how a tree is asked if not by {@link verdict}.
 * @example
 * ```js
 * import { chooseFromForest, no, yes } from "@kernelpick/decision-tree";
 *
 * const splits = [{ feature: 0, threshold: 8, atMost: yes, above: no }];
 * const forest = { trees: [{ value: "thin", splits }], fallback: "general" };
 * console.log(chooseFromForest(forest, [4]), chooseFromForest(forest, [64])); // → thin general
 * ```
 */
export function chooseFromForest<Value>(
  { trees, fallback }: Forest<Value>,
  key: ArrayLike<number>,
  { isUsable = (): boolean => true, decide }: ForestOptions<Value> = {},
): Value | undefined {
  const winner = trees.find(
    ({ splits, value }, tree) =>
      isUsable(value) && (decide ? decide(splits, key, tree) : verdict(splits, key)),
  );
  if (winner) return winner.value;
  return fallback !== undefined && isUsable(fallback) ? fallback : undefined;
}
