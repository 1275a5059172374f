import {
  type Enlist,
  type Library,
  type Selector,
  type TreeLibrary,
  withLibrary,
} from "@kernelpick/selector";

/** A learnt selector with each operation's trees changed. */
export function editTrees(
  selector: Selector,
  edit: (tree: TreeLibrary, op: unknown, enlist: Enlist) => TreeLibrary,
): Selector {
  const { library } = selector;
  if (library.kind !== "map") return selector;
  return withLibrary(selector, (enlist) => {
    function edited(inner: Library, op: unknown): Library {
      if (inner.kind === "tree") return edit(inner, op, enlist);
      if (inner.kind !== "rows") return inner;
      return {
        ...inner,
        rows: inner.rows.map((of) => ({ ...of, library: edited(of.library, op) })),
      };
    }
    const entries = library.entries.map((of) => ({ ...of, library: edited(of.library, of.value) }));
    return { ...library, entries };
  });
}
