import { builtInSchemas } from "@kernelpick/problem-key";
import { selectorSchemas } from "../schemas.js";
import { type Selector, SelectorError } from "../selector.js";
import { writeSelector } from "./export-selector.js";
import { exportedPart } from "./exported-part.js";
import { packageModules } from "./launcher/python.embedded.js";
import { catalogText } from "./launcher/python-host.js";
import { aimedAt, type GenerateKernel, planLauncher } from "./launcher/write-launcher.js";
import { withLongIndices } from "./operations/topk.js";
import { paragraphs } from "./text.js";

const imports = [
  "from .catalog import Catalog, Operation, Recipe",
  "from .sources import read_source",
];

/**
 * @internal The files of a Python package that serves PyTorch's operators with a selector's kernels,
 * by name. Without a selector it serves nothing, and can still record a program's calls.
 */
export function exportTorchPackage(tuned?: {
  readonly selector: Selector;
  readonly generate: GenerateKernel;
}): Record<string, string> {
  const files = Object.fromEntries(
    Object.entries(packageModules).map(([name, text]) => [`${name}.py`, text]),
  );
  if (!tuned) return files;
  const selector = withBuiltInOperations(exportedPart(aimedAt(tuned.selector, "python")));
  files["selection.py"] = writeSelector(selector, "python", (written) => {
    const launcher = planLauncher(selector, "python", written, withLongIndices(tuned.generate));
    files["sources.json"] = `${JSON.stringify(sharingParts(launcher.sources), undefined, 1)}\n`;
    return paragraphs([imports, ...catalogText(launcher, "read_source")], 2);
  });
  return files;
}

/** A user's operation may have a built-in one's name, and mean something else by it. */
function withBuiltInOperations(selector: Selector): Selector {
  const { library, columns } = selector;
  if (library.kind !== "map" || library.feature !== "op" || columns) {
    throw new SelectorError("a package for PyTorch needs a selector that was made by tuning");
  }
  const schemas = selectorSchemas(selector);
  const entries = library.entries.filter(
    ({ value }) => schemas.get(`${value}`) === builtInSchemas.get(`${value}`),
  );
  if (entries.length === 0) {
    throw new SelectorError("a package for PyTorch serves only the built-in operations");
  }
  return { ...selector, library: { ...library, entries } };
}

/** Each source as the positions of its paragraphs, most of which other sources have too. */
function sharingParts(sources: readonly string[]): { parts: string[]; sources: string[] } {
  const positions = new Map<string, number>();
  const positionOf = (part: string): number => {
    if (!positions.has(part)) positions.set(part, positions.size);
    return positions.get(part) as number;
  };
  const lists = sources.map((source) => source.split("\n\n").map(positionOf).join(" "));
  return { parts: [...positions.keys()], sources: lists };
}
