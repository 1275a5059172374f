/** What parts a table's cells. A space stands for any run of white space. */
export type Delimiter = "\t" | ";" | "|" | "," | " ";

/** Says whether a line's cells, as one delimiter parts them, are the titles that a reader expects. */
export type HeaderTest = (cells: readonly string[], delimiter: Delimiter) => boolean;

/** Titles hold commas and spaces more often than the other marks, so those two are tried last. */
const delimiters: readonly Delimiter[] = ["\t", ";", "|", ",", " "];

/** Where a table starts: after so many characters, which end so many lines. */
export interface TableStart {
  readonly offset: number;
  readonly linesAbove: number;
  readonly delimiter: Delimiter;
}

/** A title above a table need not be well-formed CSV, so lines are tried without the parser. */
function roughCells(line: string, delimiter: Delimiter): string[] {
  const unquoted = line.replace(/"([^"]*)"/g, (_, cell: string) => cell.replaceAll(delimiter, "_"));
  const cells = delimiter === " " ? unquoted.trim().split(/\s+/) : unquoted.split(delimiter);
  return cells.map((cell) => cell.trim());
}

function delimiterOf(line: string, isHeader: HeaderTest): Delimiter | undefined {
  return delimiters.find(
    (delimiter) =>
      (delimiter === "," || line.includes(delimiter)) &&
      isHeader(roughCells(line, delimiter), delimiter),
  );
}

export function findStart(text: string, isHeader: HeaderTest): TableStart | undefined {
  let comment: { line: string; offset: number } | undefined;
  const startAt = (offset: number, delimiter: Delimiter): TableStart => {
    const linesAbove = text
      .slice(0, offset)
      .replace(/\r\n/g, "\n")
      .replace(/[^\r\n]+/g, "").length;
    return { offset, linesAbove, delimiter };
  };
  for (const { 0: line, index } of text.matchAll(/[^\r\n]+/g)) {
    const [mark] = /^\s*#/.exec(line) ?? [];
    const own = mark === undefined && delimiterOf(line, isHeader);
    if (own) return startAt(index, own);
    // NumPy writes the header as a comment, and one that starts with a `#` column looks like one.
    const above = comment && delimiterOf(comment.line, isHeader);
    if (comment && above && /\d/.test(line) && !delimiterOf(line.replace("#", ""), isHeader)) {
      const width = roughCells(comment.line, above).length;
      if (/^\s*\d/.test(line) || roughCells(line, above).length === width)
        return startAt(comment.offset, above);
    }
    comment =
      mark === undefined
        ? undefined
        : { line: line.slice(mark.length), offset: index + mark.length };
  }
  return undefined;
}

/**
 * Whether some line of the text is a table's header.
 *
 * @param text - The text to look through.
 * @param isHeader - Says whether a line's cells are the header that you expect.
 * @example
 * ```js
 * import { hasHeader } from "@kernelpick/tables";
 *
 * console.log(hasHeader("Timings\nsize;millis\n", (cells) => cells.includes("size"))); // → true
 * ```
 */
export function hasHeader(text: string, isHeader: HeaderTest): boolean {
  return findStart(text, isHeader) !== undefined;
}
