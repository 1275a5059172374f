import { always, type Predicate } from "@kernelpick/predicates";
import {
  type Enlist,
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
