import { type KernelChoice, kernelName } from "@kernelpick/kernels";
import { and, equal, never, type Predicate } from "@kernelpick/predicates";
import type { Row, Selector, SelectorKernel, TreeLibrary } from "@kernelpick/selector";
import type { Kernels } from "../operations/operation.js";

/**
 * A few kernels of one family, and the tree that was learnt to choose among them. Their names and
 * predicates are left for the family to give, which keeps a portfolio small and never out of date.
 */
export interface Portfolio {
  readonly label: string;
  /** The devices and types that it answers for. */
  readonly predicate: Predicate;
  readonly kernels: readonly KernelChoice[];
  readonly tree: TreeLibrary;
}

export interface Shipped {
  readonly kernels: Kernels;
  readonly portfolios: readonly Portfolio[];
}

export function selectorOf(families: readonly Shipped[]): Selector {
  const kernels: SelectorKernel[] = [];
  const rows: Row[] = [];
  for (const { kernels: family, portfolios } of families) {
    for (const { label, predicate, kernels: choices, tree } of portfolios) {
      const leaves = tree.leaves.map((leaf) => leaf.map((position) => kernels.length + position));
      const applies = and(equal("op", family.name), predicate);
      rows.push({ label, predicate: applies, library: { ...tree, leaves } });
      kernels.push(...choices.map((choice) => describe(family, choice)));
    }
  }
  const library = { kind: "rows", rows } as const;
  return { format: "kernelpick-selector", version: 1, devices: [], kernels, library };
}

function describe({ name: family, variants }: Kernels, choice: KernelChoice): SelectorKernel {
  const variant = variants.find(({ name }) => name === choice.variant);
  const predicate = variant?.predicate(choice.parameters) ?? never;
  return { name: kernelName(family, choice), family, ...choice, predicate };
}
