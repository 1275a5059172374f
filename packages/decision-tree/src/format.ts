import { no, type RankingTree, type Split, TreeError } from "./tree.js";

/** What {@link formatTree} calls things. Whatever has no name goes by its number. */
export interface FormatOptions {
  /** A name for each position in the key; by default the tree's own. */
  readonly features?: readonly string[];
  /** A name for each choice. */
  readonly choices?: readonly string[];
  /** How many of a leaf's choices to show; 3 by default. */
  readonly top?: number;
}

/** The fewest digits that compare the same in float32. */
function shortest(threshold: number): number {
  const rounded = Array.from({ length: 9 }, (_, at) => Number(threshold.toPrecision(at + 1)));
  return rounded.find((each) => Math.fround(each) === Math.fround(threshold)) ?? threshold;
}

/**
 * A tree as indented text. It takes a tree of rankings, or the splits of a tree of verdicts.
 *
 * @param tree - A tree of rankings, or the splits of a tree of verdicts.
 * @param options - Names for the features and the choices, and how many choices a leaf shows.
 * @example
 * ```js
 * import { formatTree, no, yes } from "@kernelpick/decision-tree";
 *
 * const splits = [{ feature: 0, threshold: 64, atMost: yes, above: no }];
 * console.log(formatTree(splits, { features: ["m"] })); // → if m <= 64:
 * ```
 */
export function formatTree(
  tree: RankingTree | readonly Split[],
  options: FormatOptions = {},
): string {
  const [splits, ranking] = "splits" in tree ? [tree.splits, tree] : [tree];
  const { features = ranking?.featureNames, choices, top = 3 } = options;
  const lines: string[] = [];
  const printed = new Map<number, number>();

  function leafText(child: number): string {
    if (!ranking) return child === no ? "no" : "yes";
    const leaf = ranking.leaves[~child];
    if (!leaf) throw new TreeError(`the tree has no leaf ${~child}`);
    const names = leaf.slice(0, top).map((choice) => choices?.[choice] ?? `choice ${choice}`);
    return names.join(", ") + (leaf.length > top ? ", …" : "");
  }

  function print(child: number, indent: string): void {
    if (child < 0) return void lines.push(indent + leafText(child));
    const split = splits[child];
    if (!split) throw new TreeError(`split ${child} is past the end of the tree`);
    // Splits may be shared, and printing each path in full could take for ever.
    if (printed.has(child)) return void lines.push(`${indent}as at line ${printed.get(child)}`);
    const name = features?.[split.feature] ?? `feature ${split.feature}`;
    printed.set(child, lines.push(`${indent}if ${name} <= ${shortest(split.threshold)}:`));
    print(split.atMost, `${indent}  `);
    lines.push(`${indent}else:`);
    print(split.above, `${indent}  `);
  }

  print(splits.length === 0 ? -1 : 0, "");
  return lines.join("\n");
}
