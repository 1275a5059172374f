import { always, type Predicate } from "@kernelpick/predicates";
import {
  type Correction,
  type Enlist,
  type Feature,
  type Library,
  type Selector,
  type TreeLibrary,
  withLibrary,
} from "@kernelpick/selector";

/** A learnt selector with each operation's trees changed. `predicate` is that of the tree's row. */
export function editTrees(
  selector: Selector,
  edit: (tree: TreeLibrary, op: unknown, enlist: Enlist, predicate: Predicate) => TreeLibrary,
): Selector {
  const { library } = selector;
  if (library.kind !== "map") return selector;
  return withLibrary(selector, (enlist) => {
    function edited(inner: Library, op: unknown, predicate: Predicate = always): Library {
      if (inner.kind === "tree") return edit(inner, op, enlist, predicate);
      if (inner.kind !== "rows") return inner;
      return {
        ...inner,
        rows: inner.rows.map((of) => ({ ...of, library: edited(of.library, op, of.predicate) })),
      };
    }
    const entries = library.entries.map((of) => ({ ...of, library: edited(of.library, of.value) }));
    return { ...library, entries };
  });
}

/** A tree with corrections for some regions. Their cuts read its features, so it gains those it lacks. */
export function withRegions(
  tree: TreeLibrary,
  cuts: Pick<TreeLibrary, "features" | "splits">,
  leaves: readonly (readonly Correction[])[],
): TreeLibrary {
  const read = cuts.splits.map(({ feature }) => cuts.features[feature] as Feature);
  const features = [...new Set([...tree.features, ...read])];
  const splits = cuts.splits.map((split, at) => ({
    ...split,
    feature: features.indexOf(read[at] as Feature),
  }));
  return { ...tree, features, corrections: { splits, leaves } };
}
