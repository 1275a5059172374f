import { always } from "@kernelpick/predicates";
import type { Library, Selector } from "@kernelpick/selector";

/**
 * A problem that tuning never reached has a rule that names its kernel. This offers those kernels
 * for other sizes too, where nothing else applies. The package's race keeps a poor fit from use.
 */
export function withRulesWidened(selector: Selector): Selector {
  const { library } = selector;
  if (library.kind !== "map") return selector;
  const entries = library.entries.map((entry) => ({ ...entry, library: widened(entry.library) }));
  return { ...selector, library: { ...library, entries } };
}

function widened(library: Library): Library {
  if (library.kind !== "rows") return library;
  const named = library.rows.flatMap((row) =>
    row.library.kind === "single" ? row.library.kernel : [],
  );
  const rows = [...new Set(named)].map((kernel) => ({
    predicate: always,
    library: { kind: "single", kernel } as const,
  }));
  return { ...library, rows: [...library.rows, ...rows] };
}
