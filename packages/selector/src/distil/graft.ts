import type { Split } from "@kernelpick/decision-tree";
import type { Ranked } from "../learn/used-kernels.js";
import type { Feature, TreeLibrary } from "../library.js";
import type { SelectorKernel } from "../selector.js";

/** A tree whose leaves stand for parts of the problems. */
export type Cuts = Pick<TreeLibrary, "features" | "splits">;

/**
 * One tree, which goes on from each leaf of `cuts` into the tree at that position. It lists only the
 * features that it compares, and the kernels that it ranks.
 */
export function graft(cuts: Cuts, subtrees: readonly Ranked[]): Ranked {
  const features = new Map<Feature, number>();
  const splits: Split[] = [];
  const rankings: SelectorKernel[][] = [];

  function copy(from: Cuts, atLeaf: (leaf: number) => number, position: number = 0): number {
    const split = from.splits[position];
    if (!split) return atLeaf(position < 0 ? ~position : 0);
    const feature = from.features[split.feature] as Feature;
    if (!features.has(feature)) features.set(feature, features.size);
    const at = splits.length++;
    const [atMost, above] = [copy(from, atLeaf, split.atMost), copy(from, atLeaf, split.above)];
    splits[at] = { ...split, feature: features.get(feature) as number, atMost, above };
    return at;
  }

  copy(cuts, (part) => {
    const { library, kernels } = subtrees[part] as Ranked;
    return copy(library, (leaf) => {
      const ranking = library.leaves[leaf] ?? [];
      return -rankings.push(ranking.map((at) => kernels[at] as SelectorKernel));
    });
  });
  const kernels = [...new Set(rankings.flat())];
  const positions = new Map(kernels.map((kernel, position) => [kernel, position]));
  const leaves = rankings.map((ranking) => ranking.map((of) => positions.get(of) as number));
  return { library: { kind: "tree", features: [...features.keys()], splits, leaves }, kernels };
}
