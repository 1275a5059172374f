import type { Axis, Pattern } from "../../../check.js";
import type { Layout, Span } from "../operands.js";

/**
 * A tensor whose rows are drawn from a table of a few hundred. Each token, head and sequence has a
 * shift, and their sum is the row's place in the table. A reference then multiplies a query by
 * each distinct key once, however long the sequence is.
 */
export interface Table {
  readonly values: Float64Array;
  /** Elements from one of the table's rows to the next. At 1, the rows overlap. */
  readonly pitch: number;
  readonly token: Uint32Array;
  readonly head: Uint32Array;
  readonly batch: Uint32Array;
}

/** One row of a tensor. */
export interface Place {
  readonly batch: number;
  readonly head: number;
  readonly token: number;
}

/** Where a row starts in a table's values. An axis with one shift is broadcast. */
export function startOf(table: Table, place: Place): number {
  const shift = (axis: keyof Place): number => table[axis][place[axis]] ?? table[axis][0] ?? 0;
  return (shift("token") + shift("head") + shift("batch")) * table.pitch;
}

/** With `lengths`, each sequence's tokens past its length are left as padding, which is NaN. */
export function patternOf(table: Table, layout: Layout, lengths?: Uint32Array): Pattern {
  const axis = (span: Span, shifts: Uint32Array): Axis => ({
    ...span,
    offsets: shifts.map((shift) => shift * table.pitch),
  });
  return {
    values: table.values,
    offset: layout.offset,
    axes: [
      { extent: layout.width, stride: 1, offsets: 1 },
      axis(layout.token, table.token),
      axis(layout.head, table.head),
      axis(layout.batch, table.batch),
    ],
    ...(lengths && { ragged: { axis: 1, by: 3, lengths } }),
  };
}
