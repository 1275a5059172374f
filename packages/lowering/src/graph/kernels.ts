/* Values that take a kernel of their own. */
import { type Extent, entry, type Shape } from "../extents.js";
import type { StepFields } from "../plan.js";
import { isFloat } from "../tensor-type.js";
import { broadcastShape, literal, times } from "./formulas.js";
import { make, type Value, type Written } from "./value.js";
import { expand, moveAxis, relabel, reshape, unflatten } from "./views.js";

export function reduce(x: Value, reduction: string, axes: readonly number[], last = false): Value {
  const shape = x.shape.map((extent, axis) => (axes.includes(axis) ? 1 : extent));
  const type = reduction.startsWith("arg") ? "i64" : x.type;
  return make({ kind: "reduce", type, shape, inputs: { x }, reduction, axes, last });
}

export const reduceLast = (x: Value, reduction: string): Value =>
  reduce(x, reduction, [x.shape.length - 1]);

/** The product of matrices, or of batches of them that broadcast. */
export function matmul(left: Value, right: Value, alpha = 1): Value {
  const batch = broadcastShape([left.shape.slice(0, -2), right.shape.slice(0, -2)]);
  const [rows, depth] = left.shape.slice(-2) as [Extent, Extent];
  const columns = entry(right.shape, -1);
  const shape = [...batch, rows, columns];
  if (depth === 0) return literal(0, left.type, shape);
  const a = expand(left, [...batch, rows, depth]);
  const matrices = relabel(right, right.shape.with(-2, depth));
  if (depth === 1) return times(times(a, matrices), alpha);
  if (!isFloat(a.type)) {
    const columnsFirst = unflatten(moveAxis(matrices, -1, -2), -2, [1, columns]);
    return reshape(reduceLast(times(unflatten(a, -1, [1, depth]), columnsFirst), "sum"), shape);
  }
  const b = right.shape.slice(0, -2).every((extent) => extent === 1)
    ? reshape(matrices, [depth, columns])
    : expand(matrices, [...batch, depth, columns]);
  return make({ kind: "matmul", type: a.type, shape, inputs: { a, b }, alpha });
}

export const softmax = (x: Value, log = false): Value =>
  make({ kind: "softmax", type: x.type, shape: x.shape, inputs: { x }, log });

export function norm(x: Value, centred: boolean, epsilon: number): Value {
  const { type, shape } = x;
  return make({ kind: "norm", type, shape, inputs: { x }, centred, epsilon, sum: false });
}

export function scatter(
  x: Value,
  axis: number,
  index: Value,
  updates: Value,
  reduction: string,
): Value {
  const inputs = { x, index: expand(index, updates.shape), updates };
  return make({ kind: "scatter", type: x.type, shape: x.shape, inputs, axis, reduction });
}

export function call(
  op: string,
  fields: StepFields,
  inputs: Readonly<Record<string, Value>>,
  ...results: [Written, ...Written[]]
): Value {
  const [{ type, shape }] = results;
  return make({ kind: "call", type, shape, inputs, op, fields, results });
}

export const second = (x: Value, type = x.type, shape: Shape = x.shape): Value =>
  make({ kind: "second", type, shape, inputs: { x } });
