import { type Header, type Row, readTable, TableError } from "@kernelpick/tables";
import { limits, mebibytes } from "../limits.js";
import type { LineReader, Reading } from "../lines.js";
import { addTemplate } from "../template.js";
import { at, excerpt, WorkloadError } from "../workload-error.js";
import { type Column, isFreeText, isHeader, parseHeader } from "./header.js";
import { rowTemplate } from "./row.js";

/** A string for each line would take many times the text's size, so lines are joined in blocks. */
const linesPerBlock = 4096;

/** Reads CSV, TSV and their kin, from the header on. */
export class TableReader implements LineReader {
  readonly #reading: Reading;
  readonly #blocks: string[] = [];
  #lines: string[] = [];
  #length = 0;
  #firstLine = 0;
  readonly #columns = new WeakMap<Header, readonly Column[]>();
  readonly #unused = new Set<string>();

  constructor(reading: Reading) {
    this.#reading = reading;
  }

  line(text: string, number: number): void {
    this.#firstLine ||= number;
    this.#length += text.length + 1;
    if (this.#length > limits.tableLength) {
      throw new WorkloadError(
        `${this.#reading.name}: a table may be ${mebibytes(limits.tableLength)} long at most`,
      );
    }
    if (this.#lines.push(text) < linesPerBlock) return;
    this.#blocks.push(this.#lines.join("\n"));
    this.#lines = [];
  }

  end(): void {
    const { name, warn } = this.#reading;
    const placeOf = (line: number): string => `${name}:${this.#firstLine + line - 1}`;
    let hasRows = false;
    try {
      const text = [...this.#blocks, ...this.#lines].join("\n");
      readTable(text, { isHeader, isFreeText, placeOf, warn }, (row) => {
        hasRows = true;
        this.#row(row, placeOf(row.line), placeOf(row.header.line));
      });
    } catch (cause) {
      throw cause instanceof TableError ? new WorkloadError(cause.message, { cause }) : cause;
    }
    if (!hasRows) throw new WorkloadError(`${name}: the table has a header but no rows`);
  }

  #row(row: Row, place: string, headerPlace: string): void {
    const { header } = row;
    const columns = this.#columns.get(header) ?? at(headerPlace, () => parseHeader(header.titles));
    this.#columns.set(header, columns);
    at(place, () => {
      const { template, unused } = rowTemplate(row, columns, this.#reading);
      this.#warnOfUnused(unused, headerPlace);
      addTemplate(template, place, this.#reading);
    });
  }

  /** A filled cell that is no field of its row's operation may stand under a misspelt title. */
  #warnOfUnused(titles: readonly string[], place: string): void {
    const unused = titles.filter((title) => !this.#unused.has(title));
    if (unused.length === 0) return;
    for (const title of unused) this.#unused.add(title);
    const listed = unused.slice(0, 8).map(excerpt).join(", ");
    this.#reading.warn(
      `${place}: not using the columns ${listed}${unused.length > 8 ? ", …" : ""}`,
    );
  }
}
