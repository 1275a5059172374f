import { type Configuration, type KernelChoice, kernelName } from "@kernelpick/kernels";
import { always, and, equal, never, type Predicate } from "@kernelpick/predicates";
import type { Row, Selector, SelectorKernel, TreeLibrary } from "@kernelpick/selector";
import type { Kernels } from "../operations/operation.js";

/**
 * A few recipes of one family, and the tree that was learnt to choose among them. A recipe has only
 * the parameters that are tuned, so one serves every layout, alignment, bias and activation.
 */
export interface Portfolio {
  readonly label: string;
  /** The devices and types that it answers for. */
  readonly predicate: Predicate;
  /** A tree is coarse, so a recipe is passed over if estimated at this many times the untuned choice. */
  readonly leeway: number;
  /** For each variant, the parameters that its recipes have values for. */
  readonly columns: Readonly<Record<string, readonly string[]>>;
  /** Rows keep a bundle small. */
  readonly recipes: readonly (readonly [variant: string, ...(Configuration[string] | null)[]])[];
  /** For each variant, what it compiles in for one plain layout. */
  readonly plainLayout: Readonly<Record<string, Configuration>>;
  readonly features: TreeLibrary["features"];
  readonly splits: readonly (readonly [feature: number, threshold: number, number, number])[];
  readonly leaves: TreeLibrary["leaves"];
}

export interface Shipped {
  readonly kernels: Kernels;
  readonly portfolios: readonly Portfolio[];
}

type Describe = (recipe: KernelChoice, portfolio: Portfolio, family: Kernels) => SelectorKernel;

function recipesOf({ columns, recipes }: Portfolio): KernelChoice[] {
  return recipes.map(([variant, ...values]) => {
    const entries = values.map((value, at) => [columns[variant]?.[at], value]);
    return { variant, parameters: Object.fromEntries(entries.filter(([, one]) => one !== null)) };
  });
}

/** `first` is the position of the portfolio's first recipe among the selector's kernels. */
function treeOf({ features, splits, leaves }: Portfolio, first: number): TreeLibrary {
  return {
    kind: "tree",
    features,
    splits: splits.map(([feature, threshold, atMost, above]) => ({
      feature,
      threshold,
      atMost,
      above,
    })),
    leaves: leaves.map((leaf) => leaf.map((position) => first + position)),
  };
}

function assemble(families: readonly Shipped[], describe: Describe): Selector {
  const kernels: SelectorKernel[] = [];
  const rows: Row[] = [];
  for (const { kernels: family, portfolios } of families) {
    for (const portfolio of portfolios) {
      const { label, predicate } = portfolio;
      const library = treeOf(portfolio, kernels.length);
      rows.push({ label, predicate: and(equal("op", family.name), predicate), library });
      kernels.push(...recipesOf(portfolio).map((recipe) => describe(recipe, portfolio, family)));
    }
  }
  const library = { kind: "rows", rows } as const;
  return { format: "kernelpick-selector", version: 1, devices: [], kernels, library };
}

/** A selector that ranks bare recipes, for whoever asks it to complete. */
export function recipeBook(shipped: Shipped): Selector {
  return assemble([shipped], (recipe, _, { name }) => ({
    ...recipe,
    name: kernelName(name, recipe),
    predicate: always,
  }));
}

/** A selector that ranks whole kernels, those for the plain layout. */
export function selectorOf(families: readonly Shipped[]): Selector {
  return assemble(families, (recipe, { plainLayout }, { name: family, variants }) => {
    const parameters = { ...plainLayout[recipe.variant], ...recipe.parameters };
    const choice = { variant: recipe.variant, parameters };
    const variant = variants.find(({ name }) => name === recipe.variant);
    const predicate = variant?.predicate(parameters) ?? never;
    return { name: kernelName(family, choice), family, ...choice, predicate };
  });
}
