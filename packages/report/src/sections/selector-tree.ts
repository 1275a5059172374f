import type { Problem } from "@kernelpick/problem-key";
import {
  describeFeature,
  type Library,
  type Row,
  type Selector,
  type TreeLibrary,
} from "@kernelpick/selector";
import { plural } from "../figures.js";
import { kernelLabels } from "../kernel-labels.js";
import { type Content, type Markup, markup } from "../markup.js";
import { leafUsage } from "./leaf-usage.js";
import { demandsOf, runsOf, singlesOut } from "./rows.js";

/** Problems by their keys. */
type Problems = ReadonlyMap<string, Problem>;
type Split = TreeLibrary["splits"][number];

/** Writes the ends of the branches. */
interface Writer {
  kernel(position: number): Markup;
  leaf(tree: TreeLibrary, leaf: number): Content;
  isReached(tree: TreeLibrary, leaf: number): boolean;
  /** The key of the one problem that a row is for, if that is among the run's. */
  problem(row: Row): string | undefined;
}

/** In a large tree, branches deeper than this start folded. */
const folding = { leaves: 24, depth: 2 };
/** A tree with more leaves than this shows only the branches that a measured shape takes. */
const mostShownWhole = 256;

const thresholds = new Intl.NumberFormat("en", { maximumSignificantDigits: 7 });

/** The selector as a nested list, in the order in which it is asked. */
export function selectorTree(selector: Selector, measured: Problems, asked: Problems): Markup {
  const { kernels, library } = selector;
  const shapes = [...measured.values()];
  const trees = innermost(library).filter((part) => part.kind === "tree");
  const usage = new Map(trees.map((tree) => [tree, leafUsage(selector, tree, shapes)]));
  const shown = [
    ...[...usage.values()].flat().map(({ kernel }) => kernel),
    ...innermost(library).map(onlyKernel),
  ];
  const labels = kernelLabels(shown.flatMap((position = -1) => kernels[position] ?? []));
  const write: Writer = {
    kernel(position) {
      const name = kernels[position]?.name ?? "";
      return markup`<code class="kernel" title="${name}">${labels.get(name) ?? name}</code>`;
    },
    leaf(tree, leaf) {
      const { kernel, shapes: count = 0 } = usage.get(tree)?.[leaf] ?? {};
      if (kernel === undefined) return "nothing";
      const note = count > 0 ? plural(count, "shape") : "if it applies; no shape came here";
      return markup`${write.kernel(kernel)} <small>${note}</small>`;
    },
    isReached: (tree, leaf) => Boolean(usage.get(tree)?.[leaf]?.shapes),
    problem(row) {
      const family = kernels[onlyKernel(row.library) ?? -1]?.family;
      const demands = demandsOf(row);
      return [...asked].find(([, one]) => one.op === family && singlesOut(demands, one))?.[0];
    },
  };
  return markup`<div class="card"><p>Each step is asked in turn, until a kernel can run the problem. A leaf ranks several, and shows its usual answer to the measured shapes that reach it.</p>
<div class="scroll tree" tabindex="0"><ul>${items(library, write)}</ul></div></div>\n`;
}

/** The libraries that are left once rows and maps are opened. */
function innermost(library: Library): Library[] {
  if (library.kind === "map") return library.entries.flatMap((entry) => innermost(entry.library));
  return library.kind === "rows"
    ? library.rows.flatMap((row) => innermost(row.library))
    : [library];
}

function onlyKernel(library: Library): number | undefined {
  if (library.kind === "single") return library.kernel;
  return library.kind === "fallback" && library.kernels.length === 1
    ? library.kernels[0]
    : undefined;
}

/** Last resorts are sorted under hundreds of unlabelled rules for speed, which a reader need not see. */
function simplified(library: Library): Library {
  if (library.kind === "rows" && library.rows.some(({ label }) => label)) return library;
  const parts = innermost(library);
  if (!parts.every((part) => part.kind === "fallback")) return library;
  return { kind: "fallback", kernels: [...new Set(parts.flatMap(({ kernels }) => kernels))] };
}

function items(library: Library, write: Writer): Content {
  function child(title: Content, holder: { library: Library }): Markup {
    const inner = simplified(holder.library);
    return ["map", "rows", "tree"].includes(inner.kind)
      ? branch(title, items(inner, write), true)
      : markup`<li>${title}: ${phrase(inner, write)}</li>`;
  }
  /** Rows of one label take one line, which opens to what each is for. */
  function folded(title: string, rows: readonly Row[]): Markup {
    const keys = rows.map(write.problem);
    const list = rows.map((row, index) => {
      const demands = demandsOf(row).map(([field, value]) => `${field}=${value}`);
      const name = markup`<code>${keys[index] ?? (demands.join() || `rule ${index + 1}`)}</code>`;
      const kernel = onlyKernel(row.library);
      return kernel === undefined
        ? child(name, row)
        : markup`<li>${name} → ${write.kernel(kernel)}</li>`;
    });
    const count = plural(rows.length, keys.every(Boolean) ? "problem" : "rule");
    return branch(`${title}: ${count}`, list, false);
  }
  if (library.kind === "map") {
    const feature = describeFeature(library.feature);
    return library.entries.map((entry) =>
      child(markup`<b>${feature} is ${String(entry.value)}</b>`, entry),
    );
  }
  if (library.kind === "rows") {
    return runsOf(library.rows).map((run, index) => {
      const [row] = run;
      const title = row.label ?? `rule ${index + 1}`;
      if (run.length > 1 || write.problem(row)) return folded(title, run);
      const isWrapper = row.label === undefined && row.predicate.kind === "always";
      return isWrapper ? items(simplified(row.library), write) : child(title, row);
    });
  }
  if (library.kind === "tree" && library.splits.length > 0) return splitItems(library, 0, 0, write);
  return markup`<li>${phrase(library, write)}</li>`;
}

/** What a library offers, on one line. */
function phrase(library: Library, write: Writer): Content {
  switch (library.kind) {
    case "single":
      return write.kernel(library.kernel);
    case "tree":
      return write.leaf(library, 0);
    case "table":
      return `a table of ${plural(library.rows.length, "problem")}`;
    case "forest":
      return `a forest of ${plural(library.trees.length, "tree")}`;
    case "fallback":
      return plural(library.kernels.length, "general kernel");
    case "planner":
      return "left to the planner";
    case "map":
    case "rows":
      return markup`<ul>${items(library, write)}</ul>`;
  }
}

function splitItems(tree: TreeLibrary, at: number, depth: number, write: Writer): Content {
  const split = tree.splits[at] as Split;
  const [low, high] = conditions(describeFeature(tree.features[split.feature] ?? ""), split);
  const side = (condition: string, next: number): Markup => {
    const title = markup`<code>${condition}</code>`;
    if (next < 0) return markup`<li>${title} → ${write.leaf(tree, ~next)}</li>`;
    const below = tree.leaves.length > mostShownWhole && leavesBelow(tree, next);
    if (below && !below.some((leaf) => write.isReached(tree, leaf))) {
      return markup`<li>${title} → ${below.length} leaves <small>no shape came here</small></li>`;
    }
    const isOpen = tree.leaves.length <= folding.leaves || depth < folding.depth;
    return branch(title, splitItems(tree, next, depth + 1, write), isOpen);
  };
  return [side(low, split.atMost), side(high, split.above)];
}

function leavesBelow(tree: TreeLibrary, at: number): number[] {
  const split = tree.splits[at];
  return split ? [split.atMost, split.above].flatMap((next) => leavesBelow(tree, next)) : [~at];
}

/** A feature that is itself a comparison counts as 0 or 1, and reads better without a threshold. */
function conditions(feature: string, { threshold }: Split): [string, string] {
  if (feature.includes("==") && threshold >= 0 && threshold < 1)
    return [`not (${feature})`, feature];
  const bound = thresholds.format(threshold);
  return [`${feature} ≤ ${bound}`, `${feature} > ${bound}`];
}

function branch(title: Content, children: Content, open: boolean): Markup {
  return markup`<li><details${open && " open"}><summary>${title}</summary><ul>${children}</ul></details></li>`;
}
