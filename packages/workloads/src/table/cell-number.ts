import { excerpt, WorkloadError } from "../workload-error.js";
import type { Delimiter } from "./header.js";

const grouped = /^[1-9]\d{0,2}([\s'’,.])\d{3}(\1\d{3})*$/;
const fractionalFields = new Set(["alpha", "beta", "count"]);

/** A number as a spreadsheet shows it (`1,024`, `1 024`, `0,5`) in plain spelling; other text as it is. */
export function plainNumber(cell: string, field: string, delimiter: Delimiter): string {
  const [, separator, furtherGroup] = grouped.exec(cell) ?? [];
  if (separator === undefined) {
    return delimiter !== "," && /^-?\d+,\d+$/.test(cell) ? cell.replace(",", ".") : cell;
  }
  const digits = cell.replaceAll(separator, "");
  if (furtherGroup !== undefined || !",.".includes(separator)) return digits;
  // Where commas part the cells, the decimal mark is a point.
  if (delimiter === ",") return separator === "," ? digits : cell;
  if (!fractionalFields.has(field) && !cell.endsWith("000")) return digits;
  throw new WorkloadError(
    `${field} is ${excerpt(cell)}, which may be ${digits} or ${Number(digits) / 1000}; save the table without thousands separators`,
  );
}
