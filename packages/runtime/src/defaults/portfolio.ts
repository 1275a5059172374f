import type { Configuration, KernelChoice } from "@kernelpick/kernels";
import { kernelName } from "@kernelpick/kernels/core";
import { always, and, equal, never, type Predicate } from "@kernelpick/predicates";
import type { Row, Selector, SelectorKernel, TreeLibrary } from "@kernelpick/selector";
import type { Kernels } from "../operations/kernels.js";

/**
 * A few tuned configurations of one family, and the tree that was learnt to choose among them. Each
 * serves every layout, alignment, bias and activation.
 */
export interface Portfolio {
  readonly label: string;
  /** The devices and types that it answers for. */
  readonly predicate: Predicate;
  /** For each variant, the parameters that its configurations have values for. */
  readonly columns: Readonly<Record<string, readonly string[]>>;
  /** Rows keep a bundle small. */
  readonly configurations: readonly (readonly [variant: string, ...Configuration[string][]])[];
  readonly features: TreeLibrary["features"];
  readonly root: Node;
}

/** Nested, since numbering the nodes would only add to a bundle. A leaf ranks configurations. */
type Node = Split | readonly number[];
type Split = readonly [feature: number, threshold: number, atMost: Node, above: Node];

/** For each variant of a portfolio, what it compiles in for one plain layout. */
export type PlainLayout = Readonly<Record<string, Configuration>>;

export interface Shipped {
  readonly kernels: Kernels;
  readonly portfolios: readonly Portfolio[];
}

const header = { format: "kernelpick-selector", version: 1, devices: [] } as const;

function configurationsOf({ columns, configurations }: Portfolio): KernelChoice[] {
  return configurations.map(([variant, ...values]) => {
    const entries = values.map((value, at) => [columns[variant]?.[at], value]);
    return { variant, parameters: Object.fromEntries(entries) };
  });
}

/** `first` is the position of its first configuration among the selector's kernels. */
function treeOf({ features, root }: Portfolio, first: number): TreeLibrary {
  const splits: TreeLibrary["splits"][number][] = [];
  const leaves: number[][] = [];
  function add(node: Node): number {
    if (!isSplit(node)) return -leaves.push(node.map((position) => first + position));
    const [feature, threshold, atMost, above] = node;
    // A split comes before those below it.
    const at = splits.length++;
    splits[at] = { feature, threshold, atMost: add(atMost), above: add(above) };
    return at;
  }
  add(root);
  return { kind: "tree", features, splits, leaves };
}

function isSplit(node: Node): node is Split {
  return Array.isArray(node[2]);
}

/** A built-in tree is coarse, so its answer is passed over if estimated at this many untuned times. */
const leeway = 1.25;

/** A selector that ranks bare configurations, for whoever asks it to join with a problem. */
export function configurationSelector({ kernels: { name }, portfolios }: Shipped): Selector {
  const kernels: SelectorKernel[] = [];
  const rows = portfolios.map((portfolio): Row => {
    const { label, predicate } = portfolio;
    const library = treeOf(portfolio, kernels.length);
    for (const configuration of configurationsOf(portfolio)) {
      kernels.push({ ...configuration, name: kernelName(name, configuration), predicate: always });
    }
    return { label, predicate, library };
  });
  return { ...header, leeways: { [name]: leeway }, kernels, library: { kind: "rows", rows } };
}

/** A selector that ranks whole kernels, those for the plain layout of each portfolio in turn. */
export function selectorOf(
  families: readonly Shipped[],
  layouts: readonly PlainLayout[],
): Selector {
  const kernels: SelectorKernel[] = [];
  const rows = families
    .flatMap(({ kernels: family, portfolios }) => portfolios.map((of) => [family, of] as const))
    .map(([{ name: family, variants }, portfolio], at): Row => {
      const library = treeOf(portfolio, kernels.length);
      for (const { variant, parameters: tuned } of configurationsOf(portfolio)) {
        const choice = { variant, parameters: { ...layouts[at]?.[variant], ...tuned } };
        const predicate = variants
          .find(({ name }) => name === variant)
          ?.predicate(choice.parameters);
        kernels.push({
          name: kernelName(family, choice),
          family,
          ...choice,
          predicate: predicate ?? never,
        });
      }
      return {
        label: portfolio.label,
        predicate: and(equal("op", family), portfolio.predicate),
        library,
      };
    });
  return { ...header, kernels, library: { kind: "rows", rows } };
}
