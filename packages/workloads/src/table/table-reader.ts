import { CsvError, parse } from "csv-parse/browser/esm/sync";
import { limits, mebibytes } from "../limits.js";
import type { LineReader, Reading } from "../lines.js";
import { addTemplate } from "../template.js";
import { at, excerpt, WorkloadError } from "../workload-error.js";
import { type Column, type Delimiter, fieldOf, isHeader, parseHeader } from "./header.js";
import { isRemark, rowTemplate } from "./row.js";

/** Columns that are plainly for people, and deserve no warning. */
const labelTitle = /^(|#|id|name|label|layer|notes?|comments?)$/i;

/** Reads CSV, TSV and their kin, from the header on. */
export class TableReader implements LineReader {
  readonly #delimiter: Delimiter;
  readonly #reading: Reading;
  readonly #lines: string[] = [];
  #length = 0;
  #headerLine = 0;
  #hasProblems = false;
  #columns: readonly Column[] = [];
  #headerPlace = "";
  readonly #unused = new Set<string>();

  constructor(delimiter: Delimiter, reading: Reading) {
    this.#delimiter = delimiter;
    this.#reading = reading;
  }

  line(text: string, number: number): void {
    this.#headerLine ||= number;
    this.#length += text.length + 1;
    if (this.#length > limits.tableLength) {
      throw new WorkloadError(
        `${this.#reading.name}: a table may be ${mebibytes(limits.tableLength)} long at most`,
      );
    }
    this.#lines.push(this.#delimiter === " " ? text.trim().replace(/\s+/g, " ") : text);
  }

  end(): void {
    let lastLine = 0;
    const nextPlace = (): string => `${this.#reading.name}:${this.#headerLine + lastLine}`;
    try {
      parse(this.#lines.join("\n"), {
        delimiter: this.#delimiter,
        record_delimiter: "\n",
        relax_column_count: true,
        relax_quotes: true,
        trim: true,
        on_record: (cells: string[], { lines }: { lines: number }): null => {
          const place = nextPlace();
          at(place, () =>
            this.#row(
              cells.map((cell) => cell.trim()),
              place,
            ),
          );
          lastLine = lines;
          return null;
        },
      });
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
      throw new WorkloadError(
        `${nextPlace()}: a quotation mark in this row is not closed at the end of its cell`,
      );
    }
    if (!this.#hasProblems) {
      throw new WorkloadError(`${this.#reading.name}: the table has a header but no rows`);
    }
  }

  #row(cells: readonly string[], place: string): void {
    // Blank rows, and the rules and fences that Markdown puts around a table.
    if (cells.every((cell) => /^[-:=+`]*$/.test(cell))) return;
    if (isHeader(cells)) this.#header(cells, place);
    else if (cells[0]?.startsWith("#")) return;
    else if (isRemark(cells, this.#columns)) {
      this.#reading.warn(`${place}: passed over the row ${excerpt(cells.join(" ").trim())}`);
    } else {
      this.#hasProblems = true;
      const template = rowTemplate(cells, this.#columns, this.#delimiter, this.#reading.schemas);
      this.#warnOfUnused(cells, template.op);
      addTemplate(template, place, this.#reading);
    }
  }

  /** A header may come again, as it does in tables that were joined. */
  #header(cells: readonly string[], place: string): void {
    this.#columns = parseHeader(cells);
    this.#headerPlace = place;
  }

  /** A filled cell that is no field of its row's operation may stand under a misspelt title. */
  #warnOfUnused(cells: readonly string[], op: string): void {
    const { isOpen, names } = this.#reading.schemas.get(op);
    if (isOpen) return;
    const unused = this.#columns
      .filter(({ title, meaning }, at) => cells[at] && !meaning && !this.#unused.has(title))
      .filter((column) => !labelTitle.test(column.title) && !fieldOf(column, names));
    if (unused.length === 0) return;
    for (const { title } of unused) this.#unused.add(title);
    const titles = unused.slice(0, 8).map(({ title }) => excerpt(title));
    this.#reading.warn(
      `${this.#headerPlace}: not using the columns ${titles.join(", ")}${unused.length > 8 ? ", …" : ""}`,
    );
  }
}
