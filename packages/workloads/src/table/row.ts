import { fieldNames } from "@kernelpick/problem-key";
import { parseCount, parseTemplate, type Template } from "../template.js";
import { WorkloadError } from "../workload-error.js";
import { plainNumber } from "./cell-number.js";
import { type Column, type Delimiter, hasGemmSizes } from "./header.js";

/** A sum or a remark among the rows, which would otherwise be refused or, worse, read as a problem. */
export function isRemark(cells: readonly string[], columns: readonly Column[]): boolean {
  const [first = "", ...others] = cells.filter((cell) => cell !== "");
  if (/^(grand |sub)?totals?:?$/i.test(first)) return true;
  return others.length === 0 && columns.length > 1 && /\p{L}/u.test(first) && !first.includes("=");
}

export function rowTemplate(
  cells: readonly string[],
  columns: readonly Column[],
  delimiter: Delimiter,
): Template {
  if (cells.slice(columns.length).some((cell) => cell !== "")) {
    throw new WorkloadError(
      `the row has ${cells.length} cells and the header ${columns.length}; quote any cell with ${JSON.stringify(delimiter)} in it`,
    );
  }
  const meanings = columns.map(({ meaning }) => meaning);
  const cellOf = (meaning: string): string => cells[meanings.indexOf(meaning)] ?? "";
  const count = parseCount(plainNumber(cellOf("count"), "count", delimiter) || "1");
  const hasSizes = hasGemmSizes(meanings);
  if (meanings.includes("problem") && !hasSizes) {
    const template = parseTemplate(cellOf("problem"));
    return { ...template, count: template.count * count };
  }
  // Beside m, n and k, an operation that we do not know is a label, such as "qkv_proj".
  const op = hasSizes && !fieldNames(cellOf("op")) ? "gemm" : cellOf("op");
  const known = fieldNames(op);
  const fields = columns.flatMap(({ title, meaning }, index) => {
    const name = known ? known.find((field) => field === meaning) : title;
    const cell = cells[index];
    if (!name || !cell || meaning === "op" || meaning === "count") return [];
    return [[name, plainNumber(cell, name, delimiter)] as const];
  });
  return { op, fields: Object.fromEntries(fields), count };
}
