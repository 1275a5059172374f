import { kernelsIn, type Library, renumbered, withChildren } from "../library.js";
import type { Selector } from "../selector.js";

/** A selector without its corrections, the rows that are not for export, and the kernels of those alone. */
export function exportedPart(selector: Selector): Selector {
  const library = exportedRows(selector.library);
  const [before, after] = [selector.library, library].map((one) => new Set(kernelsIn(one)));
  const kept = [...selector.kernels.entries()].filter(([at]) => after?.has(at) || !before?.has(at));
  const places = new Map(kept.map(([position], place) => [position, place]));
  return {
    ...selector,
    kernels: kept.map(([, kernel]) => kernel),
    library: renumbered(library, (position) => places.get(position) as number),
  };
}

function exportedRows(library: Library): Library {
  if (library.kind === "tree") return { ...library, corrections: undefined };
  const kept = library.kind === "rows" && library.rows.filter((row) => row.exported !== false);
  return withChildren(kept ? { kind: "rows", rows: kept } : library, exportedRows);
}
