import { type TensorType, writtenType } from "./tensor-type.js";
import type { FieldsOf } from "./views.js";

/** A row-major tensor of shape [rows, n, inner]. A line is the n values along its middle axis. */
export type Lines = {
  readonly rows: number;
  readonly n: number;
  readonly inner: number;
  readonly type: TensorType;
};

export const lineFields: FieldsOf<Lines> = {
  rows: { role: "parallel", default: 1 },
  n: { role: "reduced" },
  inner: { role: "parallel", default: 1 },
  type: writtenType,
};

export function countValues({ rows, n, inner }: Lines): number {
  return rows * n * inner;
}
