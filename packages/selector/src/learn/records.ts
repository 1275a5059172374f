import type { FieldValue, Problem } from "@kernelpick/problem-key";
import { type Column, SelectorError } from "../selector.js";

/** The cells of a CSV file, the headings first. */
export type Records = readonly (readonly string[])[];

export const isNumber = (cell: string): boolean =>
  /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(cell) && Number.isFinite(Number(cell));

/** Trims the cells, and drops blank rows and any title. Rows count from 1, as in a spreadsheet. */
export function tidy(
  records: Records,
  isHeading: (cell: string) => boolean,
): {
  headings: string[];
  rows: { place: string; cells: string[] }[];
} {
  const filled = records
    .map((record, at) => ({ place: `row ${at + 1}`, cells: record.map((cell) => cell.trim()) }))
    .filter(({ cells }) => cells.some((cell) => cell !== ""));
  const start = filled.findIndex(({ cells }) => cells.some(isHeading));
  const [header, ...rows] = filled.slice(Math.max(0, start));
  if (!header) throw new SelectorError("the file is empty");
  const headings = header.cells;
  const seen = new Set<string>();
  for (const heading of headings.filter((name) => name !== "")) {
    if (seen.has(heading))
      throw new SelectorError(`two columns are called ${JSON.stringify(heading)}`);
    seen.add(heading);
  }
  // A row that stops early may have been cut short, so its missing cells are not taken as blank.
  const width = headings.findLastIndex((heading) => heading !== "") + 1;
  const ragged = rows.find(
    ({ cells }) => cells.length < width || cells.slice(headings.length).some((cell) => cell !== ""),
  );
  if (ragged) {
    throw new SelectorError(
      `${ragged.place} has ${ragged.cells.length} cells, for ${width} headings`,
    );
  }
  return { headings, rows };
}

/** Spreadsheets and pandas write flags as words. */
export function numberIn(cell: string): number | undefined {
  if (/^(true|false)$/i.test(cell)) return Number(cell.toLowerCase() === "true");
  return isNumber(cell) ? Number(cell) : undefined;
}

export function problemIn(
  cells: readonly string[],
  columns: readonly (Column & { at: number })[],
  place: string,
): Problem {
  const fields = columns.map(({ name, field, type, at }): [string, FieldValue] => {
    const cell = cells[at] ?? "";
    const value = type === "number" ? numberIn(cell) : cell;
    if (value !== undefined) return [field, value];
    throw new SelectorError(`${place}: ${name} must be a number, not ${JSON.stringify(cell)}`);
  });
  return { op: "matrix", ...Object.fromEntries(fields) };
}

/**
 * Reads problems for a selector that was learnt from a matrix. Columns that it does not know are
 * passed over.
 *
 * @param columns - The columns of the matrix that the selector was learnt from.
 * @param records - The cells of each line, with the header first.
 * @throws {@link SelectorError} naming a column that is missing, or a cell at fault.
 * @example
 * ```js
 * import { readMatrixProblems, readTimingMatrix } from "@kernelpick/selector";
 *
 * const { train } = readTimingMatrix([["n", "t:thin"], ["1", "2.5"]]);
 * const [problem] = readMatrixProblems(train.columns ?? [], [["n"], ["77"]]);
 * console.log(problem.n); // → 77
 * ```
 */
export function readMatrixProblems(columns: readonly Column[], records: Records): Problem[] {
  const known = new Set(columns.map(({ name }) => name.toLowerCase()));
  const { headings, rows } = tidy(records, (cell) => known.has(cell.toLowerCase()));
  const placed = columns.map((column) => {
    const at = headings.includes(column.name)
      ? headings.indexOf(column.name)
      : headings.findIndex((heading) => heading.toLowerCase() === column.name.toLowerCase());
    if (at >= 0) return { ...column, at };
    const names = columns.map(({ name }) => name).join(", ");
    throw new SelectorError(
      `${JSON.stringify(column.name)} is missing; the selector needs ${names}`,
    );
  });
  return rows.map(({ cells, place }) => problemIn(cells, placed, place));
}
