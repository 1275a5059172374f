import {
  describeFeature,
  type Library,
  type Selector,
  type TreeLibrary,
} from "@kernelpick/selector";
import { plural } from "../figures.js";
import { kernelLabels } from "../kernel-labels.js";
import { type Content, type Markup, markup } from "../markup.js";

type Split = TreeLibrary["splits"][number];

/** Writes a kernel, given its position in the selector. */
type KernelWriter = (position: number) => Markup;

/** In a large tree, branches deeper than this start folded. */
const folding = { leaves: 24, depth: 2 };

const thresholds = new Intl.NumberFormat("en", { maximumSignificantDigits: 7 });

/** The selector as a nested list, in the order in which it is asked. */
export function selectorTree({ kernels, library }: Selector): Markup {
  const labels = kernelLabels(
    treeKernels(library).flatMap((at) => kernels[at] ?? []),
    4,
  );
  const write: KernelWriter = (position) => {
    const name = kernels[position]?.name ?? "";
    return markup`<code class="kernel" title="${name}">${labels.get(name) ?? name}</code>`;
  };
  return markup`<div class="card"><p>Each step is asked in turn, until a kernel that can run the problem is found.</p>
<div class="scroll tree" tabindex="0"><ul>${items(library, write)}</ul></div></div>\n`;
}

/** The first choice of every leaf. */
function treeKernels(library: Library): number[] {
  if (library.kind === "tree") return library.leaves.flatMap((leaf) => leaf.slice(0, 1));
  const children =
    library.kind === "map" ? library.entries : library.kind === "rows" ? library.rows : [];
  return children.flatMap((child) => treeKernels(child.library));
}

function items(library: Library, write: KernelWriter): Content {
  const child = (title: Content, { library: inner }: { library: Library }): Markup =>
    ["map", "rows", "tree"].includes(inner.kind)
      ? branch(title, items(inner, write), true)
      : markup`<li>${title}: ${phrase(inner, write)}</li>`;
  if (library.kind === "map") {
    const feature = describeFeature(library.feature);
    return library.entries.map((entry) =>
      child(markup`<b>${feature} is ${String(entry.value)}</b>`, entry),
    );
  }
  if (library.kind === "rows") {
    return library.rows.map((row, index) => child(row.label ?? `rule ${index + 1}`, row));
  }
  if (library.kind === "tree" && library.splits.length > 0) return splitItems(library, 0, 0, write);
  return markup`<li>${phrase(library, write)}</li>`;
}

/** What a library offers, on one line. */
function phrase(library: Library, write: KernelWriter): Content {
  switch (library.kind) {
    case "single":
      return write(library.kernel);
    case "tree":
      return leaf(library.leaves[0], write);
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

function splitItems(tree: TreeLibrary, at: number, depth: number, write: KernelWriter): Content {
  const split = tree.splits[at] as Split;
  const [low, high] = conditions(describeFeature(tree.features[split.feature] ?? ""), split);
  const side = (condition: string, next: number): Markup => {
    const title = markup`<code>${condition}</code>`;
    return next < 0
      ? markup`<li>${title} → ${leaf(tree.leaves[~next], write)}</li>`
      : branch(
          title,
          splitItems(tree, next, depth + 1, write),
          tree.leaves.length <= folding.leaves || depth < folding.depth,
        );
  };
  return [side(low, split.atMost), side(high, split.above)];
}

/** A feature that is itself a comparison counts as 0 or 1, and reads better without a threshold. */
function conditions(feature: string, { threshold }: Split): [string, string] {
  if (feature.includes("==") && threshold >= 0 && threshold < 1)
    return [`not (${feature})`, feature];
  const bound = thresholds.format(threshold);
  return [`${feature} ≤ ${bound}`, `${feature} > ${bound}`];
}

function leaf([first, ...rest]: readonly number[] = [], write: KernelWriter): Content {
  if (first === undefined) return "nothing";
  return [write(first), rest.length > 0 && markup` <small>then ${rest.length} more</small>`];
}

function branch(title: Content, children: Content, open: boolean): Markup {
  return markup`<li><details${open && " open"}><summary>${title}</summary><ul>${children}</ul></details></li>`;
}
