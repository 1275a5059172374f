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
  readonly configurations: readonly (readonly [
    variant: string,
    ...(Configuration[string] | null)[],
  ])[];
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

type Describe = (
  configuration: KernelChoice,
  portfolio: Portfolio,
  family: Kernels,
) => SelectorKernel;

function configurationsOf({ columns, configurations }: Portfolio): KernelChoice[] {
  return configurations.map(([variant, ...values]) => {
    const entries = values.map((value, at) => [columns[variant]?.[at], value]);
    return { variant, parameters: Object.fromEntries(entries.filter(([, one]) => one !== null)) };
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

function assemble(families: readonly Shipped[], describe: Describe): Selector {
  const kernels: SelectorKernel[] = [];
  const rows: Row[] = [];
  for (const { kernels: family, portfolios } of families) {
    for (const portfolio of portfolios) {
      const { label, predicate } = portfolio;
      const library = treeOf(portfolio, kernels.length);
      rows.push({ label, predicate: and(equal("op", family.name), predicate), library });
      kernels.push(
        ...configurationsOf(portfolio).map((configuration) =>
          describe(configuration, portfolio, family),
        ),
      );
    }
  }
  const library = { kind: "rows", rows } as const;
  return { format: "kernelpick-selector", version: 1, devices: [], kernels, library };
}

/** A built-in tree is coarse, so its answer is passed over if estimated at this many untuned times. */
const leeway = 1.25;

/** A selector that ranks bare configurations, for whoever asks it to join with a problem. */
export function configurationSelector(shipped: Shipped): Selector {
  const selector = assemble([shipped], (configuration, _, { name }) => ({
    ...configuration,
    name: kernelName(name, configuration),
    predicate: always,
  }));
  return { ...selector, leeways: { [shipped.kernels.name]: leeway } };
}

/** A selector that ranks whole kernels, those for the plain layout of each portfolio in turn. */
export function selectorOf(
  families: readonly Shipped[],
  layouts: readonly PlainLayout[],
): Selector {
  const portfolios = families.flatMap((shipped) => shipped.portfolios);
  return assemble(families, (configuration, portfolio, { name: family, variants }) => {
    const plain = layouts[portfolios.indexOf(portfolio)]?.[configuration.variant];
    const parameters = { ...plain, ...configuration.parameters };
    const choice = { variant: configuration.variant, parameters };
    const variant = variants.find(({ name }) => name === configuration.variant);
    const predicate = variant?.predicate(parameters) ?? never;
    return { name: kernelName(family, choice), family, ...choice, predicate };
  });
}
