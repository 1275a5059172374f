// Writes portfolios as source, with configurations as rows of values and trees as nested lists.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

function nested(tree, at) {
  if (at < 0) return tree.leaves[~at];
  const { feature, threshold, atMost, above } = tree.splits[at];
  return [feature, threshold, nested(tree, atMost), nested(tree, above)];
}

function inRows({ configurations, tree, plainLayout: _, ...rest }) {
  const columns = Object.fromEntries(
    configurations.map(({ variant, parameters }) => [variant, Object.keys(parameters)]),
  );
  return {
    ...rest,
    columns,
    configurations: configurations.map(({ variant, parameters }) => [
      variant,
      ...columns[variant].map((name) => parameters[name]),
    ]),
    features: tree.features,
    root: nested(tree, tree.splits.length > 0 ? 0 : ~0),
  };
}

export function writePortfolios(name, portfolios) {
  const path = fileURLToPath(new URL(`../src/defaults/learnt/${name}.ts`, import.meta.url));
  writeFileSync(
    path,
    `// Written by scripts/learn-defaults.mjs.
import type { PlainLayout, Portfolio } from "../portfolio.js";

export const portfolios: readonly Portfolio[] = ${JSON.stringify(portfolios.map(inRows))};

export const plainLayouts: readonly PlainLayout[] = ${JSON.stringify(portfolios.map((of) => of.plainLayout))};`,
  );
  execFileSync("npx", ["--no", "biome", "format", "--write", path]);
}
