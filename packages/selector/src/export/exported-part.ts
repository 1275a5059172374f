import { withLibrary } from "../edit.js";
import { type Library, withChildren } from "../library.js";
import type { Selector } from "../selector.js";

/** A selector without its corrections, the rows that are not for export, and the kernels of those alone. */
export function exportedPart(selector: Selector): Selector {
  return withLibrary(selector, () => exportedRows(selector.library));
}

function exportedRows(library: Library): Library {
  if (library.kind === "tree") return { ...library, corrections: undefined };
  const kept = library.kind === "rows" && library.rows.filter((row) => row.exported !== false);
  return withChildren(kept ? { kind: "rows", rows: kept } : library, exportedRows);
}
