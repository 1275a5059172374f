/* Recognises integer tensors that only count positions, as exporters make to assign to a slice. */
import {
  add,
  type Extent,
  entry,
  isSameShape,
  multiply,
  repeated,
  type Shape,
} from "../extents.js";
import { isFloat } from "../tensor-type.js";
import { castSource } from "./formulas.js";
import type { Value } from "./value.js";

/** An offset, plus each coordinate times a stride. An axis of extent 1 has a stride of 0. */
export interface Affine {
  readonly offset: Extent;
  readonly strides: readonly Extent[];
}

const withoutOnes = (shape: Shape): Shape => shape.filter((extent) => extent !== 1);

function throughView(value: Value, source: Value, { offset, strides }: Affine): Affine | undefined {
  if (value.kind === "slice") {
    return {
      offset: value.starts
        .map((start, axis) => multiply(start, entry(strides, axis)))
        .reduce(add, offset),
      strides: value.axes.map(({ from, step }, axis) =>
        value.shape[axis] === 1 ? 0 : multiply(entry(strides, from), step),
      ),
    };
  }
  if (value.kind === "expand" || value.kind === "relabel") return { offset, strides };
  if (value.kind !== "reshape" || !isSameShape(withoutOnes(value.shape), withoutOnes(source.shape)))
    return;
  const long = strides.filter((_, axis) => source.shape[axis] !== 1);
  return { offset, strides: value.shape.map((extent) => (extent === 1 ? 0 : (long.shift() ?? 0))) };
}

export function affineOf(value: Value): Affine | undefined {
  if (isFloat(value.type)) return undefined;
  if (value.kind === "literal")
    return { offset: value.value, strides: repeated(0, value.shape.length) };
  if (value.kind === "index") return { offset: 0, strides: [value.shape[0] === 1 ? 0 : 1] };
  const widened = value.type === "i64" ? castSource(value) : undefined;
  if (widened) return affineOf(widened);
  const source = "x" in value.inputs ? value.inputs.x : undefined;
  const inner = source && affineOf(source);
  return inner && throughView(value, source, inner);
}
