/**
 * Tables as people and spreadsheets write them: any delimiter, titles, totals and local numbers.
 * @module
 */
export { type Delimiter, type HeaderTest, hasHeader } from "./header.js";
export type { NumberKind } from "./numbers.js";
export { type Header, type Row, readTable, type TableOptions } from "./read-table.js";
export { TableError } from "./table-error.js";
