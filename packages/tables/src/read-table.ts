import { findStart, type HeaderTest, type TableStart } from "./header.js";
import { Habits, type NumberKind, readings } from "./numbers.js";
import { forEachRecord } from "./records.js";
import { quoted, TableError } from "./table-error.js";

/** A table's header. Rows share one object for as long as their titles are the same. */
export interface Header {
  /** The columns' titles. */
  readonly titles: readonly string[];
  /** Its line in the text, counted from 1. */
  readonly line: number;
}

/** One row of data. */
export interface Row {
  /** The header that it stands under. Tables that were joined have several. */
  readonly header: Header;
  /** Its trimmed cells. There may be fewer than titles. */
  readonly cells: readonly string[];
  /** The line on which it starts, counted from 1. */
  readonly line: number;
  /**
   * A cell, spelt as JavaScript would if it is a number. An absent cell is empty.
   * @throws {@link TableError} for a number such as `1.024`, if nothing shows which mark it has.
   */
  plain(column: number, kind: NumberKind): string;
}

/** How to read a table. */
export interface TableOptions {
  /** Recognises the header. What stands above it is passed over. */
  readonly isHeader: HeaderTest;
  /** Whether a column's cells may start with `#`, as names may. By default any column's may. */
  readonly isFreeText?: (title: string) => boolean;
  /** What messages call a line; by default `line 3`. */
  readonly placeOf?: (line: number) => string;
  /** Hears of totals, remarks and rows behind a `#`, which are passed over. */
  readonly warn?: (message: string) => void;
}

const mostWarnings = 8;

const isNumeric = (cell: string): boolean => /^[-+.]?\d[^\p{L}]*(e[-+]?\d+)?$/iu.test(cell);

/** Blank rows, and the rules and fences that Markdown puts around a table. */
const isDecoration = (cells: readonly string[]): boolean =>
  cells.every((cell) => /^[-:=+`]*$/.test(cell));

/** A sum or a sentence among the rows, which would otherwise be refused or, worse, read as data. */
function isRemark(cells: readonly string[], width: number): boolean {
  const filled = cells.filter((cell) => cell !== "");
  if (/^(grand |sub)?totals?:?$/i.test(filled[0] ?? "")) return true;
  const isShort = filled.length === 1 ? width > 1 : filled.length < width / 2;
  return isShort && filled.every((cell) => /^[^=]*\p{L}[^=]*$/u.test(cell) && !isNumeric(cell));
}

/**
 * Calls `visit` with each row of the table in a text, and says whether there is such a table.
 *
 * @param text - The whole file.
 * @param options - How to know the header, and who hears of rows that are passed over.
 * @param visit - Called with each row of data.
 * @throws {@link TableError} for a row with an open quotation mark or too many cells.
 * @example
 * ```js
 * import { readTable } from "@kernelpick/tables";
 *
 * const text = "name;size\nlarge;1 024\n";
 * readTable(text, { isHeader: (cells) => cells.includes("size") }, (row) => {
 *   console.log(row.plain(1, "whole")); // → 1024
 * });
 * ```
 */
export function readTable(text: string, options: TableOptions, visit: (row: Row) => void): boolean {
  const { isHeader, isFreeText = () => true, placeOf = (line) => `line ${line}`, warn } = options;
  const start = findStart(text, isHeader);
  if (!start) return false;
  const { delimiter } = start;

  let habits: TableHabits | undefined;
  const habitsAround = (column: number): [Habits, Habits] => {
    habits ??= habitsIn(text, start, placeOf);
    return [habits.columns[column] as Habits, habits.table];
  };

  let warnings = 0;
  function passOver(cells: readonly string[], line: number): void {
    warnings += 1;
    const what = warnings < mostWarnings ? "" : ", and will not name any further ones";
    if (warnings <= mostWarnings)
      warn?.(`${placeOf(line)}: passed over the row ${quoted(cells.join(" ").trim())}${what}`);
  }

  let current: Header | undefined;
  forEachRecord(text, start, placeOf, (cells, line) => {
    if (isDecoration(cells)) return;
    const isMarked = cells[0]?.startsWith("#");
    if (!current || (!isMarked && !cells.some(isNumeric) && isHeader(cells, delimiter))) {
      if (cells.join() !== current?.titles.join()) current = { titles: cells, line };
      return;
    }
    const header = current;
    const { titles } = header;
    if (isMarked) {
      const fits = cells.length <= titles.length && cells.slice(1).some(isNumeric);
      if (!fits) return;
      if (!isFreeText(titles[0] ?? "")) return passOver(cells, line);
    }
    if (isRemark(cells, titles.length)) return passOver(cells, line);
    if (cells.slice(titles.length).some((cell) => cell !== "")) {
      throw new TableError(
        `${placeOf(line)}: the row has ${cells.length} cells and the header ${titles.length}; quote any cell with ${JSON.stringify(delimiter)} in it`,
      );
    }
    function plain(column: number, kind: NumberKind): string {
      const cell = cells[column] ?? "";
      const [reading = "", other] = readings(cell, kind, delimiter, () => habitsAround(column));
      if (other === undefined) return reading;
      throw new TableError(
        `${placeOf(line)}: ${titles[column]} is ${quoted(cell)}, which may be ${reading} or ${other}; save the table without thousands separators`,
      );
    }
    visit({ header, cells, line, plain });
  });
  return true;
}

interface TableHabits {
  readonly columns: readonly Habits[];
  readonly table: Habits;
}

function habitsIn(text: string, start: TableStart, placeOf: (line: number) => string): TableHabits {
  const [columns, table] = [[] as Habits[], new Habits()];
  forEachRecord(text, start, placeOf, (cells) => {
    for (const [column, cell] of cells.entries()) {
      columns[column] ??= new Habits();
      columns[column].observe(cell);
      table.observe(cell);
    }
  });
  return { columns, table };
}
