/**
 * One comparison. A child of 0 or more is the position of another split, and a negative one is a
 * leaf: −1 is leaf 0, −2 is leaf 1, and so on.
 */
export interface Split {
  /** A position in the key. */
  readonly feature: number;
  /** Compared in float32, as is the key's value. */
  readonly threshold: number;
  /** The child for a value that is at most the threshold. */
  readonly atMost: number;
  /** The child for any other value, NaN included. */
  readonly above: number;
}

/** A tree whose every leaf ranks choices, best first. With no splits it has one leaf. */
export interface RankingTree {
  /** Entered at position 0. */
  readonly splits: readonly Split[];
  /** Each leaf's ranking. */
  readonly leaves: readonly (readonly number[])[];
  /** A name for each position in the key, if the tree was trained with them. */
  readonly featureNames?: readonly string[];
}

/** Hears of each comparison on the way to a leaf. */
export type Trace = (split: Split, value: number, isAtMost: boolean) => void;

/** A tree or its training data is malformed. */
export class TreeError extends Error {
  /** The error's kind. */
  override readonly name = "TreeError";
  /** The fault lies with the input. */
  readonly badInput = true;
}

/** The child that answers no in a tree of verdicts. */
export const no = -1;

/** The child that answers yes in a tree of verdicts. */
export const yes = -2;

/**
 * The number of the leaf that a key reaches. A function in place of the key is asked only for the
 * features on the path.
 * @internal
 */
export function findLeaf(
  splits: readonly Split[],
  key: ArrayLike<number> | ((feature: number) => number),
  trace?: Trace,
): number {
  let position = splits.length === 0 ? -1 : 0;
  while (position >= 0) {
    const split = splits[position];
    if (!split) throw new TreeError(`split ${position} is past the end of the tree`);
    const value = typeof key === "function" ? key(split.feature) : key[split.feature];
    if (!isNumeric(value))
      throw new TreeError(`the key has no feature ${split.feature} that is a number`);
    const isAtMost = Math.fround(value) <= Math.fround(split.threshold);
    trace?.(split, value, isAtMost);
    const next = isAtMost ? split.atMost : split.above;
    // Keeps a tree that nobody validated from looping for ever.
    if (next >= 0 && next <= position) throw new TreeError(`split ${position} leads backwards`);
    position = next;
  }
  return ~position;
}

/** Words would count as NaN, and null or empty text as 0. */
function isNumeric(value: unknown): value is number {
  return typeof value === "number" || ((value ?? "") !== "" && !Number.isNaN(Number(value)));
}

/**
 * The answer of a tree whose leaves are {@link yes} and {@link no}.
 *
 * @param splits - The tree, with its root first.
 * @param key - A number for each feature.
 * @param trace - Hears of each comparison on the way down.
 * @example
 * ```js
 * import { no, verdict, yes } from "@kernelpick/decision-tree";
 *
 * const splits = [{ feature: 0, threshold: 64, atMost: yes, above: no }];
 * console.log(verdict(splits, [64]), verdict(splits, [65])); // → true false
 * ```
 */
export function verdict(splits: readonly Split[], key: ArrayLike<number>, trace?: Trace): boolean {
  return findLeaf(splits, key, trace) === ~yes;
}

/** A key by the names of a tree's features. */
export type NamedKey = Readonly<Record<string, number>>;

function inOrder(
  { featureNames: features }: RankingTree,
  key: ArrayLike<number> | NamedKey,
): ArrayLike<number> {
  if (!features || Array.isArray(key) || ArrayBuffer.isView(key)) return key as ArrayLike<number>;
  const missing = features.find((name) => (key as NamedKey)[name] === undefined);
  if (missing === undefined) return features.map((name) => (key as NamedKey)[name] as number);
  throw new TreeError(
    `the key has no "${missing}"; the tree's features are ${features.join(", ")}`,
  );
}

/**
 * The choices for a key, best first.
 *
 * @param tree - A tree of rankings, such as {@link trainTree} gives.
 * @param key - A number for each feature.
 * @example
 * ```js
 * import { rank } from "@kernelpick/decision-tree";
 *
 * const splits = [{ feature: 0, threshold: 64, atMost: -1, above: -2 }];
 * const tree = { splits, leaves: [[0, 1], [1, 0]] };
 * console.log(rank(tree, [100])); // → [ 1, 0 ]
 * ```
 */
export function rank(tree: RankingTree, key: ArrayLike<number>): readonly number[];
/**
 * The same, for a key by name. The tree must have been trained with `features`.
 *
 * @param tree - A tree that knows its features' names.
 * @param key - A number for each of those names.
 */
export function rank(tree: RankingTree, key: NamedKey): readonly number[];
export function rank(tree: RankingTree, key: ArrayLike<number> | NamedKey): readonly number[] {
  const leaf = findLeaf(tree.splits, inOrder(tree, key));
  const ranking = tree.leaves[leaf];
  if (!ranking) throw new TreeError(`the tree has no leaf ${leaf}`);
  return ranking;
}
