import type { Split } from "@kernelpick/decision-tree";
import type { Predicate } from "@kernelpick/predicates";
import type { FieldValue, Property } from "@kernelpick/problem-key";

/** A value read off a problem: an expression over its fields and `device`, or a {@link Property}. */
export type Feature = string | Property;

/**
 * Offers kernels for a problem, best first, each only where its predicate holds. Libraries nest
 * freely, and name a kernel by its position in the selector's list.
 */
export type Library =
  | SingleLibrary
  | RowsLibrary
  | MapLibrary
  | TableLibrary
  | ForestLibrary
  | TreeLibrary
  | FallbackLibrary
  | PlannerLibrary;

/** Offers one kernel. */
export interface SingleLibrary {
  /** The library's kind. */
  readonly kind: "single";
  /** A position in the selector's kernels. */
  readonly kernel: number;
}

/** A library and where it applies. */
export interface Row {
  /** A condition on the problem's fields and `device`. */
  readonly predicate: Predicate;
  /** What the row offers. */
  readonly library: Library;
  /** What explanations call the row. */
  readonly label?: string;
  /** False for a row that exports leave out, so that they answer nothing where it would have. */
  readonly exported?: boolean;
}

/** Asks each row whose predicate holds, in order, so an empty-handed row falls through. */
export interface RowsLibrary {
  /** The library's kind. */
  readonly kind: "rows";
  /** With none, the library is empty. */
  readonly rows: readonly Row[];
}

/** Asks the one child that is listed under a feature's value. */
export interface MapLibrary {
  /** The library's kind. */
  readonly kind: "map";
  /** What picks the child. */
  readonly feature: Feature;
  /** The children. */
  readonly entries: readonly { readonly value: FieldValue; readonly library: Library }[];
}

/** A key, and what was found best for it. */
export interface TableRow {
  /** A value for each of the table's features. */
  readonly key: readonly FieldValue[];
  /** What the row offers. */
  readonly library: Library;
  /** Of two rows that are equally near, the faster comes first. */
  readonly speed?: number;
}

/** A row that a table's search came upon. */
export interface Match {
  /** A position in the table's rows. */
  readonly row: number;
  /** How far that row is from the key. */
  readonly distance: number;
}

/** What a {@link Matcher} is asked. */
export interface MatchQuery {
  /** The table's rows. */
  readonly rows: readonly TableRow[];
  /** The problem's key. */
  readonly key: readonly FieldValue[];
  /** How many more kernels the caller wants. */
  readonly wanted: number;
  /** Whether the row at a position has a kernel for this problem. */
  isUsable(row: number): boolean;
}

/** A way of searching a table. A selector that holds one lives in memory, and cannot be saved. */
export interface Matcher {
  /** What explanations call it. */
  readonly name: string;
  /** Rows, best first. It is read only as far as needed, and unusable rows are passed over. */
  match(query: MatchQuery): Iterable<Match>;
}

/**
 * `exact` takes the rows with an identical key. The others take all rows, nearest first, by
 * Σ (p − q)², Σ |p − q| or 1 + Σ |ln(p / q)|.
 */
export type MatcherName = "exact" | "euclidean" | "manhattan" | "ratio";

/** Asks the rows whose keys match the problem's. */
export interface TableLibrary {
  /** The library's kind. */
  readonly kind: "table";
  /** What a key is made of. */
  readonly features: readonly Feature[];
  /** How rows are found. */
  readonly match: MatcherName | Matcher;
  /** Rows that match equally well are asked in this order. */
  readonly rows: readonly TableRow[];
  /** The most usable rows that are asked, however many kernels are wanted. */
  readonly limit?: number;
}

/**
 * Asks the first usable tree that says yes, and then the fallback. If either offered a kernel,
 * the other trees' libraries follow.
 */
export interface ForestLibrary {
  /** The library's kind. */
  readonly kind: "forest";
  /** What the trees compare, in float32. */
  readonly features: readonly Feature[];
  /** Trees whose leaves are yes and no. */
  readonly trees: readonly { readonly splits: readonly Split[]; readonly library: Library }[];
  /** The answer when no tree says yes. */
  readonly fallback?: Library;
}

/** Offers the ranking in the leaf that the problem reaches. This is what learning produces. */
export interface TreeLibrary {
  /** The library's kind. */
  readonly kind: "tree";
  /** What the tree compares, in float32. */
  readonly features: readonly Feature[];
  /** With none, the tree is one leaf. */
  readonly splits: readonly Split[];
  /** Each leaf's kernels, best first. */
  readonly leaves: readonly (readonly number[])[];
  /** For a caller that has the kernels' estimates, and chooses by those. */
  readonly corrections?: Corrections;
}

/** A second tree over the same features, which cuts problems into regions where estimates are off alike. */
export interface Corrections extends Pick<TreeLibrary, "splits"> {
  /** The kernels worth estimating in each region. */
  readonly leaves: readonly (readonly Correction[])[];
}

/** A kernel's position, and what its estimate is multiplied by before it is compared with others. */
export type Correction = readonly [kernel: number, factor: number];

/** Offers kernels in a fixed order, for the problems that nothing before it served. */
export interface FallbackLibrary {
  /** The library's kind. */
  readonly kind: "fallback";
  /** Positions in the selector's kernels. */
  readonly kernels: readonly number[];
}

/** Ends the search, and leaves a problem that has no kernel yet for the caller to plan. */
export interface PlannerLibrary {
  /** The library's kind. */
  readonly kind: "planner";
}

/** The libraries directly inside one, each with its path from there. */
export function childrenOf(library: Library): [path: string, child: Library][] {
  switch (library.kind) {
    case "rows":
    case "table":
      return library.rows.map((row, at) => [`rows[${at}].library`, row.library]);
    case "map":
      return library.entries.map((entry, at) => [`entries[${at}].library`, entry.library]);
    case "forest": {
      const children = library.trees.map((tree, at): [string, Library] => [
        `trees[${at}].library`,
        tree.library,
      ]);
      return library.fallback ? [...children, ["fallback", library.fallback]] : children;
    }
    case "single":
    case "tree":
    case "fallback":
    case "planner":
      return [];
  }
}

/** The positions of the kernels that a library names, with repeats. */
export function kernelsIn(library: Library): number[] {
  if (library.kind === "single") return [library.kernel];
  if (library.kind === "fallback") return [...library.kernels];
  if (library.kind === "tree") {
    const corrected = (library.corrections?.leaves ?? []).flat().map(([kernel]) => kernel);
    return [...library.leaves.flat(), ...corrected];
  }
  return childrenOf(library).flatMap(([, child]) => kernelsIn(child));
}

/** The same library, with each one directly inside it changed. */
export function withChildren(library: Library, change: (child: Library) => Library): Library {
  const within = <Holder extends { readonly library: Library }>(holder: Holder): Holder => ({
    ...holder,
    library: change(holder.library),
  });
  switch (library.kind) {
    case "rows":
      return { ...library, rows: library.rows.map(within) };
    case "table":
      return { ...library, rows: library.rows.map(within) };
    case "map":
      return { ...library, entries: library.entries.map(within) };
    case "forest": {
      const fallback = library.fallback && { fallback: change(library.fallback) };
      return { ...library, trees: library.trees.map(within), ...fallback };
    }
    default:
      return library;
  }
}

/** The same library, with every kernel at another position. */
export function renumbered(library: Library, positionOf: (kernel: number) => number): Library {
  switch (library.kind) {
    case "single":
      return { ...library, kernel: positionOf(library.kernel) };
    case "tree": {
      const leaves = library.leaves.map((leaf) => leaf.map(positionOf));
      const { corrections } = library;
      if (!corrections) return { ...library, leaves };
      const regions = corrections.leaves.map((region) =>
        region.map(([kernel, factor]): Correction => [positionOf(kernel), factor]),
      );
      return { ...library, leaves, corrections: { ...corrections, leaves: regions } };
    }
    case "fallback":
      return { ...library, kernels: library.kernels.map(positionOf) };
    default:
      return withChildren(library, (child) => renumbered(child, positionOf));
  }
}
