import { fieldNames, gemmSchema, type SchemaRegistry } from "@kernelpick/problem-key";
import { parseCount, parseTemplate, type Template } from "../template.js";
import { WorkloadError } from "../workload-error.js";
import { plainNumber } from "./cell-number.js";
import { type Column, type Delimiter, fieldOf, hasGemmSizes } from "./header.js";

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
  schemas: SchemaRegistry,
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
  // Beside m, n and k, an operation is mostly a label, such as "qkv_proj" or "attention".
  const stated = cellOf("op");
  const isProduct = hasGemmSizes(meanings.filter((_, index) => cells[index]));
  const isLabel = hasSizes && !fieldNames(stated) && (isProduct || schemas.get(stated).isOpen);
  const op = isLabel ? gemmSchema.op : stated;
  const { isOpen, names } = schemas.get(op);
  const fields = columns.flatMap((column, index) => {
    const { title, meaning } = column;
    const name = isOpen ? title : fieldOf(column, names);
    const cell = cells[index];
    if (!name || !cell || meaning === "op" || meaning === "count") return [];
    return [[name, plainNumber(cell, name, delimiter)] as const];
  });
  return { op, fields: Object.fromEntries(fields), count };
}
