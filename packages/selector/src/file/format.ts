import { describeFeature } from "../feature.js";
import { childrenOf, type Library } from "../library.js";
import { type Selector, SelectorError } from "../selector.js";

/** Throws if a library holds code, which neither a file nor an export can carry. */
export function requirePlainData(library: Library): void {
  if (library.kind === "table" && typeof library.match !== "string") {
    throw new SelectorError(`a table with its own matcher (${library.match.name}) cannot be saved`);
  }
  const features = "features" in library ? library.features : [];
  for (const feature of library.kind === "map" ? [library.feature] : features) {
    if (typeof feature !== "function") continue;
    throw new SelectorError(
      `a feature that is a function (${describeFeature(feature)}) cannot be saved`,
    );
  }
  for (const [, child] of childrenOf(library)) requirePlainData(child);
}

function isLibrary(json: object): boolean {
  const lists = ["rows", "entries", "trees", "leaves"];
  return lists.some((field) => Array.isArray(Reflect.get(json, field)));
}

/** Whether a value holds a library with contents, and so is too long for one line. */
function isTall(json: unknown): json is object {
  if (typeof json !== "object" || json === null) return false;
  return isLibrary(json) || Object.values(json).some(isTall);
}

function layOut(json: unknown, indent: string): string {
  const inner = `${indent}  `;
  if (Array.isArray(json) && json.some((item) => typeof item === "object")) {
    const item = (value: unknown): string =>
      isTall(value) ? layOut(value, inner) : JSON.stringify(value);
    return `[\n${json.map((value) => inner + item(value)).join(",\n")}\n${indent}]`;
  }
  if (!isTall(json) && indent !== "") return JSON.stringify(json);
  const fields = Object.entries(json as object)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${inner}${JSON.stringify(name)}: ${layOut(value, inner)}`);
  return `{\n${fields.join(",\n")}\n${indent}}`;
}

/**
 * The text of a selector file: JSON with a line for each kernel, entry, split and leaf.
 *
 * @param selector - The selector to write.
 * @example
 * ```js
 * import { writeFile } from "node:fs/promises";
 * import { always } from "@kernelpick/predicates";
 * import { createSelector, formatSelector } from "@kernelpick/selector";
 *
 * const selector = createSelector({
 *   kernels: [{ name: "general", predicate: always }],
 *   library: { kind: "fallback", kernels: [0] },
 * });
 * await writeFile("selector.json", formatSelector(selector));
 * ```
 */
export function formatSelector(selector: Selector): string {
  requirePlainData(selector.library);
  return `${layOut(selector, "")}\n`;
}
