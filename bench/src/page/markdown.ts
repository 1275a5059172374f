import { rounded } from "../statistics.js";

/** A row of a table, by its columns' headings. */
export type Cells = Readonly<Record<string, string | number | null | undefined>>;

/** Three significant digits, except that a count is given whole. */
export function formatNumber(value: number): string {
  if (value !== 0 && Math.abs(value) < 1e-3) return value.toExponential(1);
  if (Number.isInteger(value) || Math.abs(value) >= 100) {
    return Math.round(value).toLocaleString("en");
  }
  return rounded(value).toPrecision(3);
}

/** A column that is empty throughout is left out, and one of figures is aligned to the right. */
export function markdownTable(rows: readonly Cells[]): string {
  const textOf = (cell: Cells[string]): string =>
    typeof cell === "number" ? formatNumber(cell) : (cell ?? "").replaceAll("|", "\\|");
  const columns = [...new Set(rows.flatMap(Object.keys))]
    .map((heading) => ({ heading, cells: rows.map((row) => textOf(row[heading])) }))
    .filter(({ cells }) => cells.some(Boolean));
  const isFigure = (cell: string): boolean => /^(\**\d[\d.,e-]*\**( s)?|none|)$/.test(cell);
  return [
    columns.map(({ heading }) => heading),
    columns.map(({ cells }) => (cells.every(isFigure) ? "--:" : "---")),
    ...rows.map((_, at) => columns.map(({ cells }) => cells[at])),
  ]
    .map((cells) => `| ${cells.join(" | ")} |`)
    .join("\n");
}
