/** The recorded tables of timings, and their spaces. */
import { readdirSync, readFileSync } from "node:fs";
import { type RecordedRow, type Recording, readRecording } from "@kernelpick/autotune/interchange";
import type { SpaceDefinition } from "@kernelpick/predicates";
import { dataPath } from "../../paths.js";
import { readJson } from "../data.js";

export interface Table {
  readonly name: string;
  readonly kernel: string;
  readonly recording: Recording;
}

export function microsOf({ outcome }: RecordedRow): number {
  return outcome.status === "measured" ? outcome.micros : Number.POSITIVE_INFINITY;
}

export function fourPlaces(value: number): number {
  return Number(value.toFixed(4));
}

/** Each kernel's space. */
export function readSpaces(): Record<string, SpaceDefinition> {
  type Listed = Pick<SpaceDefinition, "parameters"> & { conditions: string[] };
  const listed = Object.entries(readJson<Record<string, Listed>>("search-spaces/spaces.json"));
  return Object.fromEntries(
    listed.map(([kernel, { parameters, conditions }]) => [
      kernel,
      { parameters, constraints: conditions },
    ]),
  );
}

/** For the smallest form, only two of one kernel. */
export function readTables(smoke?: boolean): Table[] {
  const folder = "search-spaces/tables";
  return readdirSync(dataPath(folder))
    .slice(0, smoke ? 2 : undefined)
    .map((file) => ({
      name: file.replace(".csv.gz", ""),
      kernel: file.slice(0, file.indexOf("-")),
      recording: readRecording(readFileSync(dataPath(folder, file)), file),
    }));
}

/** The same kernel's tables from other devices. */
export function siblingsOf(table: Table, tables: readonly Table[]): Table[] {
  return tables.filter((other) => other.kernel === table.kernel && other !== table);
}
