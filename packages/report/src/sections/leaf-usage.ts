import { groupBy } from "@kernelpick/kernel-cache-nearest";
import type { Problem } from "@kernelpick/problem-key";
import { type Selector, select, type TreeLibrary } from "@kernelpick/selector";

/** What one leaf does with the shapes that reach it. */
export interface LeafUsage {
  /** The position of its most common answer, or of its first kernel if no shape reaches it. */
  readonly kernel: number | undefined;
  readonly shapes: number;
}

/**
 * A leaf's first kernel says little, since it may not apply to most of what arrives there. So the
 * tree is asked about real shapes, and each leaf is known by its answers.
 */
export function leafUsage(
  selector: Selector,
  tree: TreeLibrary,
  problems: readonly Problem[],
): LeafUsage[] {
  const { kernels } = selector;
  const families = new Set(tree.leaves.flat().map((position) => kernels[position]?.family));
  const alone: Selector = { ...selector, library: tree };
  // The same tree, whose answer is the number of the leaf.
  const numbered: Selector = {
    ...selector,
    kernels: tree.leaves.map((_, leaf) => ({ name: String(leaf), predicate: { kind: "always" } })),
    library: { ...tree, leaves: tree.leaves.map((_, leaf) => [leaf]) },
  };
  const arrivals = groupBy(
    problems.filter(({ op }) => families.has(op)),
    (problem) => Number(select(numbered, problem).kernel?.name),
  );
  return tree.leaves.map(([first], leaf) => {
    const answers = (arrivals.get(leaf) ?? []).flatMap(
      (problem) => select(alone, problem).kernel ?? [],
    );
    const [[usual] = []] = [...groupBy(answers, (kernel) => kernel).values()].sort(
      (a, b) => b.length - a.length,
    );
    return { kernel: usual ? kernels.indexOf(usual) : first, shapes: answers.length };
  });
}
