import { basename } from "node:path";
import { always, describePredicate } from "@kernelpick/predicates";
import type { Matcher, Row } from "../../library.js";
import { SelectorError } from "../../selector.js";
import type { Catalogue } from "../catalogue.js";
import { sizeNames } from "../rules/conditions.js";
import { rangeFeatures, rangeMatcher } from "../tables/range.js";
import { freeSizeTable, matchingTable } from "../tables/table.js";
import type { Entry, LogicFile } from "./logic-file.js";

interface Table extends Pick<LogicFile, "file" | "dialect"> {
  readonly distance: Matcher;
  readonly entries: readonly Entry[];
}

function namesOf(files: readonly { readonly file: string }[]): string {
  return files.map(({ file }) => basename(file)).join(" + ");
}

/** Tables under one predicate become one. */
function tableRow(tables: readonly Table[], catalogue: Catalogue, override?: Matcher): Row[] {
  const [first] = tables;
  if (!first) return [];
  const odd = tables.find(({ distance }) => distance !== first.distance);
  if (odd && !override) {
    throw new SelectorError(
      `${first.file} (${first.distance.name}) and ${odd.file} (${odd.distance.name}) serve the same problems by different distances`,
    );
  }
  const distance = override ?? first.distance;
  const isLiteGrid = distance.name === "GridBased" && first.dialect === "TensileLite";
  const features = sizeNames.filter(
    (name) => name !== "batch" || isLiteGrid || distance.name === "Equality",
  );
  const offer = catalogue.offers();
  const rows = tables
    .flatMap(({ entries }) => entries)
    .map(({ sizes, solution, speed }) => {
      const named = Object.fromEntries(sizeNames.map((name, at) => [name, sizes[at] as number]));
      const key = features.map((name) => named[name] as number);
      catalogue.tunedSizes.set(key, named);
      return { key, library: offer(solution), speed };
    });
  const label = `${distance.name} table by (${features.join(", ")}) of ${namesOf(tables)}`;
  return [{ predicate: always, label, library: matchingTable(features, distance, rows) }];
}

function rangeRow(tables: readonly Table[], catalogue: Catalogue): Row[] {
  if (tables.length === 0) return [];
  const offer = catalogue.offers();
  const rows = tables
    .flatMap(({ entries }) => entries)
    .map(({ sizes, solution }) => ({ key: sizes, library: offer(solution) }));
  for (const { key } of rows) catalogue.ranges.add(key);
  const label = `Range table by the bounds of (${sizeNames.join(", ")}) of ${namesOf(tables)}`;
  return [{ predicate: always, label, library: matchingTable(rangeFeatures, rangeMatcher, rows) }];
}

function regionRows(files: readonly LogicFile[]): Row[] {
  const owners = new Map<string, string>();
  return files.flatMap(({ file, content }) =>
    (content.kind === "regions" ? content.regions : []).map((region, position) => {
      const bounds = describePredicate(region.predicate);
      const owner = owners.get(bounds) ?? file;
      if (owner !== file) {
        throw new SelectorError(`${owner} and ${file} both have a forest for ${bounds}`);
      }
      owners.set(bounds, file);
      const source = files.length > 1 ? ` of ${basename(file)}` : "";
      return { ...region, label: `region ${position}${source} (${bounds})` };
    }),
  );
}

function freeSizeRows(files: readonly LogicFile[], catalogue: Catalogue): Row[] {
  return files
    .filter(({ content }) => content.kind === "freeSize")
    .map(({ file, solutions }) => ({
      predicate: always,
      label: `FreeSize solutions of ${basename(file)}, which are only ever listed`,
      library: freeSizeTable(solutions.map(catalogue.offers())),
    }));
}

/** The tables and regions of files that serve the same problems. The nearest match comes last. */
export function leafRows(
  files: readonly LogicFile[],
  catalogue: Catalogue,
  override: Matcher | undefined,
): Row[] {
  const tables = files.flatMap(({ file, dialect, content }) =>
    content.kind === "table" ? [{ file, dialect, ...content }] : [],
  );
  const exact = tables.filter(({ distance }) => distance.name === "Equality");
  const ranged = tables.filter(({ distance }) => distance === rangeMatcher);
  const nearest = tables.filter((table) => !exact.includes(table) && !ranged.includes(table));
  return [
    ...tableRow(exact, catalogue, override),
    ...rangeRow(ranged, catalogue),
    ...regionRows(files),
    ...freeSizeRows(files, catalogue),
    ...tableRow(nearest, catalogue, override),
  ];
}
