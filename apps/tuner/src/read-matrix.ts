// Timing matrices, and the problems that their selectors are asked about.
import type { Column, Records } from "@kernelpick/selector";
import { type Header, type NumberKind, readTable, TableError } from "@kernelpick/tables";
import { warn } from "./output.js";
import { readText, within } from "./selector-files.js";

const maxBytes = 128 * 2 ** 20;

/**
 * A table's cells with their numbers in plain spelling, each row at the position of its line.
 * `kindOf` leaves a column of words as it is.
 */
async function readRecords(
  path: string,
  isKnown: (title: string) => boolean,
  kindOf: (title: string) => NumberKind | undefined,
): Promise<Records> {
  const text = await readText(path, maxBytes);
  const records: (readonly string[])[] = [];
  let first: Header | undefined;
  const options = {
    placeOf: (line: number): string => `row ${line}`,
    warn: (message: string): void => warn(`${path}: ${message}`),
  };
  const read = (isHeader: (cells: readonly string[]) => boolean): boolean =>
    readTable(
      text,
      { ...options, isHeader: (cells, delimiter) => delimiter !== " " && isHeader(cells) },
      ({ header, cells, line, plain }) => {
        first ??= header;
        if (header !== first)
          throw new TableError(`row ${header.line}: the columns differ from those above`);
        records[header.line - 1] = header.titles;
        records[line - 1] = cells.map((cell, at) => {
          const kind = kindOf(header.titles[at] ?? "");
          return kind ? plain(at, kind) : cell;
        });
      },
    );
  // Without a known title the first line is the header, so that what it lacks can be named.
  within(path, () => {
    const hasHeader = read((cells) => cells.some(isKnown)) || read(() => !first);
    if (hasHeader && !first) throw new TableError("the table has a header but no rows");
  });
  return records;
}

const isTime = (title: string): boolean => /^t:/i.test(title);

export function readMatrix(path: string): Promise<Records> {
  return readRecords(path, isTime, (title) => (isTime(title) ? "measured" : "any"));
}

export function readQueries(path: string, columns: readonly Column[]): Promise<Records> {
  const types = new Map(columns.map(({ name, type }) => [name.toLowerCase(), type]));
  return readRecords(
    path,
    (title) => types.has(title.toLowerCase()),
    (title) => (types.get(title.toLowerCase()) === "number" ? "any" : undefined),
  );
}
