import type { Library, Selector, SelectorKernel, TreeLibrary } from "@kernelpick/selector";

/** Gives a kernel's position in the selector, to which it is added if it is new. */
export type Enlist = (kernel: SelectorKernel) => number;

/** A learnt selector with each operation's trees changed. */
export function editTrees(
  selector: Selector,
  edit: (tree: TreeLibrary, op: unknown, enlist: Enlist) => TreeLibrary,
): Selector {
  const { library } = selector;
  if (library.kind !== "map") return selector;
  const kernels = [...selector.kernels];
  const positions = new Map(kernels.map(({ name }, position) => [name, position]));
  const enlist: Enlist = (kernel) => {
    if (!positions.has(kernel.name)) positions.set(kernel.name, kernels.push(kernel) - 1);
    const position = positions.get(kernel.name) as number;
    // A listed kernel may be barred from some problems, and yet not know how to adapt.
    kernels[position] = { ...kernel, ...kernels[position] };
    return position;
  };
  function edited(inner: Library, op: unknown): Library {
    if (inner.kind === "tree") return edit(inner, op, enlist);
    if (inner.kind !== "rows") return inner;
    return { ...inner, rows: inner.rows.map((of) => ({ ...of, library: edited(of.library, op) })) };
  }
  const entries = library.entries.map((of) => ({ ...of, library: edited(of.library, of.value) }));
  return { ...selector, kernels, library: { ...library, entries } };
}
