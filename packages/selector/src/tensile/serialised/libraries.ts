import { always, never, type Predicate } from "@kernelpick/predicates";
import type { Library, Matcher, Row } from "../../library.js";
import type { Catalogue, TensileSolution } from "../catalogue.js";
import { readForest, sizeProperties } from "../forest.js";
import type { Field } from "../read/field.js";
import { limits } from "../read/limits.js";
import { strideNames } from "../rules/conditions.js";
import { readPredicate } from "../rules/predicates.js";
import { rangeFeatures, rangeMatcher } from "../tables/range.js";
import { freeSizeTable, matchingTable, tableKinds } from "../tables/table.js";

/** What the libraries of one file need from outside. */
export interface Scope {
  readonly catalogue: Catalogue;
  readonly distance: Matcher | undefined;
  /** How many tables, forests and placeholders lie around this point. */
  readonly depth: number;
  solution(index: Field): TensileSolution;
  /** Hears of each condition on the device. */
  noteHardware(predicate: Predicate): void;
  /** Checks a placeholder's name, and gives a way to load it. */
  placeholder(stem: Field, depth: number): () => Library;
  /** Present within a table or forest, whose entries share their kernels. */
  readonly offer?: (solution: TensileSolution) => Library;
}

function within(library: Field, scope: Scope): Scope {
  if (scope.depth >= limits.nestedSearches) {
    library.refuse(`tables, forests and placeholders nest more than ${limits.nestedSearches} deep`);
  }
  return { ...scope, depth: scope.depth + 1, offer: scope.catalogue.offers() };
}

const passedOver =
  "the parts that have it are passed over, so the library itself may answer otherwise";
const empty: Library = { kind: "rows", rows: [] };

/** A part of a library, which is empty if it is of a kind that we lack. */
export function readPart(field: Field, scope: Scope): Library {
  return scope.catalogue.tolerate(() => readLibrary(field, scope), empty, passedOver);
}

function single(field: Field, { catalogue, solution, offer = catalogue.offers() }: Scope): Library {
  const index = field.get("index");
  return index.integer() === -1 ? empty : offer(solution(index));
}

function rows(field: Field, scope: Scope): Library {
  const read = (row: Field): Row => {
    const predicate = scope.catalogue.tolerate(
      () => readPredicate(row.get("predicate")),
      never,
      passedOver,
    );
    if (field.get("type").value === "Hardware") scope.noteHardware(predicate);
    return { predicate, library: readPart(row.get("library"), scope) };
  };
  return { kind: "rows", rows: field.get("rows").list().map(read) };
}

function problemMap(field: Field, scope: Scope): Library {
  const property = field.get("property").get("type");
  const map = field.get("map");
  return {
    kind: "map",
    feature: property.choice("map property", { OperationIdentifier: "operation" }),
    entries: map.names().map((value) => ({ value, library: readPart(map.get(value), scope) })),
  };
}

const tableProperties: Readonly<Record<string, readonly string[]>> = Object.fromEntries([
  ...Object.entries(sizeProperties).map(([type, name]) => [type, [name]]),
  ...Object.entries(strideNames).map(([tensor, names]) => [`${tensor}Stride`, names]),
]);

function tableProperty(field: Field): string {
  const names = field.get("type").choice("table property", tableProperties);
  const index = field.get("index");
  return names[index.integer(0)] ?? index.refuse("a GEMM has no such index");
}

function matching(field: Field, outer: Scope): Library {
  const scope = within(field, outer);
  const properties = field.get("properties");
  const features = properties.list().map(tableProperty);
  if (features.length === 0) properties.refuse("a table needs at least one property");
  const declared = field.get("distance").choice("distance", tableKinds);
  const isRanged = declared === rangeMatcher;
  const distance = isRanged ? declared : (scope.distance ?? declared);
  if (isRanged && features.length !== rangeFeatures.length)
    properties.refuse("ranges are keyed by two bounds each of M, N, batch and K");
  if (distance.name === "GridBased" && features.length !== 3 && features.length !== 4) {
    properties.refuse("a grid is keyed by M, N and K, or by M, N, batch and K");
  }
  const table = field
    .get("table")
    .list()
    .map((row) => {
      const written = row.get("key");
      const key = written.list().map((size) => size.integer());
      if (key.length !== features.length) written.refuse(`expected ${features.length} sizes`);
      const sizes = Object.fromEntries(features.map((name, at) => [name, key[at] as number]));
      if (isRanged) scope.catalogue.ranges.add(key);
      else scope.catalogue.tunedSizes.set(key, sizes);
      const library = row.has("value") ? readLibrary(row.get("value"), scope) : single(row, scope);
      return { key, library, speed: row.get("speed").number(0) };
    });
  return matchingTable(features, distance, table);
}

function decisionTree(field: Field, outer: Scope): Library {
  const scope = within(field, outer);
  const fallback = field.get("nullValue");
  return readForest(
    field,
    (tree) => readLibrary(tree.get("value"), scope),
    fallback.isAbsent ? undefined : readLibrary(fallback, scope),
  );
}

/** A row whose library is read when a search first reaches it. */
function placeholder(field: Field, scope: Scope): Library {
  const stem = field.get("value");
  const load = scope.placeholder(stem, within(field, scope).depth);
  let loaded: Library | undefined;
  const row = {
    predicate: always,
    label: `placeholder ${stem.text()}`,
    get library(): Library {
      loaded ??= load();
      return loaded;
    },
  };
  return { kind: "rows", rows: [row] };
}

function freeSize(field: Field, outer: Scope): Library {
  const scope = within(field, outer);
  const table = field.get("table").list();
  return freeSizeTable(table.map((row) => single(row, scope)));
}

const kinds: Readonly<Record<string, (field: Field, scope: Scope) => Library>> = {
  Single: single,
  Hardware: rows,
  Problem: rows,
  ProblemMap: problemMap,
  Matching: matching,
  DecisionTree: decisionTree,
  Placeholder: placeholder,
  FreeSize: freeSize,
};

/** One of Tensile's libraries as one of ours. */
export function readLibrary(field: Field, scope: Scope): Library {
  return field.get("type").choice("kind of library", kinds)(field, scope);
}
