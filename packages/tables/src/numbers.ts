/** Numbers as a spreadsheet shows them: `1,024`, `1 024`, `1.024,5` and `0,5`. */
import type { Delimiter } from "./header.js";

/** What a column holds: whole numbers, measurements that mostly have decimals, or either. */
export type NumberKind = "whole" | "measured" | "any";

type Mark = "." | ",";

/** A number under each decimal mark: its digits in groups or not, and then any fraction. */
const spellings: Readonly<Record<Mark, RegExp>> = {
  ".": /^([+-]?)(\d+|[1-9]\d{0,2}(?:[\s'’,]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d+))?(e[+-]?\d+)?$/i,
  ",": /^([+-]?)(\d+|[1-9]\d{0,2}(?:[\s'’.]\d{3})+)(?:,(\d+))?(e[+-]?\d+)?$/i,
};

/** The cell in plain spelling, if it is a number where the decimal mark is this one. */
function readWith(mark: Mark, cell: string): string | undefined {
  const [, sign, whole, fraction, exponent = ""] = spellings[mark].exec(cell) ?? [];
  if (whole === undefined) return undefined;
  // No one writes both groups and an exponent.
  if (exponent && /\D/.test(whole)) return undefined;
  return `${sign}${whole.replace(/\D/g, "")}${fraction ? `.${fraction}` : ""}${exponent}`;
}

/** What some cells show of how numbers are written among them. */
export class Habits {
  readonly marks = new Set<Mark>();
  hasBareIntegers = false;

  observe(cell: string): void {
    const [point, comma] = [readWith(".", cell), readWith(",", cell)];
    if (point === undefined && comma === undefined) return;
    if (point === comma) this.hasBareIntegers = true;
    else if (point === undefined) this.marks.add(",");
    else if (comma === undefined) this.marks.add(".");
  }

  get decimalMark(): Mark | undefined {
    return this.marks.size === 1 ? [...this.marks][0] : undefined;
  }
}

/** The habits of a cell's column and of its table. They take a pass over it, so are asked late. */
export type Surroundings = () => readonly [column: Habits, table: Habits];

/**
 * A cell's number in plain spelling, or its text as it is. A cell such as `1.024` gives both of its
 * readings if neither its kind nor the cells around it decide.
 */
export function readings(
  cell: string,
  kind: NumberKind,
  delimiter: Delimiter,
  surroundings: Surroundings,
): string[] {
  if (/^\d*$/.test(cell)) return [cell];
  const read = { ".": readWith(".", cell), ",": readWith(",", cell) };
  if (read["."] === undefined || read[","] === undefined || read["."] === read[","])
    return [read["."] ?? read[","] ?? cell];
  const [asFraction, asWhole] = cell.includes(".")
    ? [read["."], read[","]]
    : [read[","], read["."]];
  // Where commas part the cells, a point is a decimal mark.
  if (delimiter === "," && cell.includes(".")) return [asFraction];
  if (kind === "whole" && (delimiter === "," || !cell.endsWith("000"))) return [asWhole];
  const [column, table] = surroundings();
  const mark = column.decimalMark ?? table.decimalMark;
  if (mark) return [read[mark] as string];
  if (kind === "measured" && !column.hasBareIntegers && delimiter !== ",") return [asFraction];
  return delimiter === "," ? [asWhole] : [asWhole, String(Number(asFraction))];
}
