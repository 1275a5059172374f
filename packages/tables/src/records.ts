// The build for browsers takes many times the memory, so Node gets its own.
import { CsvError, parse } from "#csv-parse";
import type { TableStart } from "./header.js";
import { TableError } from "./table-error.js";

const maxRecordLength = 2 ** 20;

/** Calls `visit` with the trimmed cells of each record from the header on, and its first line. */
export function forEachRecord(
  text: string,
  { offset, linesAbove, delimiter }: TableStart,
  placeOf: (line: number) => string,
  visit: (cells: string[], line: number) => void,
): void {
  const body = text.slice(offset).replace(/\r\n?/g, "\n");
  // The parser counts the line at which a record ends, and the empty lines that it has passed.
  let before = { lines: 0, empty_lines: 0 };
  const lineOf = (now: typeof before): number =>
    linesAbove + before.lines + 1 + now.empty_lines - before.empty_lines;
  try {
    parse(delimiter === " " ? body.replace(/[^\S\n]+/g, " ").replace(/^ | $/gm, "") : body, {
      delimiter,
      record_delimiter: "\n",
      max_record_size: maxRecordLength,
      relax_column_count: true,
      relax_quotes: true,
      skip_empty_lines: true,
      trim: true,
      on_record: (cells: string[], progress: typeof before): null => {
        visit(
          cells.map((cell) => cell.trim()),
          lineOf(progress),
        );
        before = progress;
        return null;
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const reason =
      error.code === "CSV_MAX_RECORD_SIZE"
        ? "a row may be 1 MiB long at most; check that its quotation marks are closed"
        : "a quotation mark in this row is not closed at the end of its cell";
    const line = lineOf({ lines: 0, empty_lines: Number(error.empty_lines) });
    throw new TableError(`${placeOf(line)}: ${reason}`);
  }
}
