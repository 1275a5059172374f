/* Values that rearrange another's elements. Each simplifies as it is made. */
import { ShapeError } from "@kernelpick/shape-inference";
import { formatShape } from "@kernelpick/shape-inference/stepwise";
import {
  type Extent,
  entry,
  indices,
  isNumeric,
  isSame,
  isSameShape,
  product,
  reordered,
  repeated,
  type Shape,
  subtract,
  sum,
} from "../extents.js";
import { make, type SliceAxis, type Value } from "./value.js";

const misfit = (x: Value, shape: Shape): ShapeError =>
  new ShapeError(`shape ${formatShape(x.shape)} does not fit ${formatShape(shape)}`);

export function reshape(x: Value, shape: Shape): Value {
  if (isSameShape(x.shape, shape)) return x;
  if (isNumeric(x.shape) && isNumeric(shape) && product(x.shape) !== product(shape)) {
    throw misfit(x, shape);
  }
  if (x.kind === "literal") return make({ ...x, shape });
  if (x.kind === "reshape") return reshape(x.inputs.x, shape);
  return make({ kind: "reshape", type: x.type, shape, inputs: { x } });
}

/** A tensor whose extents have to equal those given. */
export function relabel(x: Value, shape: Shape): Value {
  if (isSameShape(x.shape, shape)) return x;
  const differs = (extent: Extent, axis: number): boolean =>
    isNumeric([extent, shape[axis]]) && extent !== shape[axis];
  if (x.shape.length !== shape.length || x.shape.some(differs)) throw misfit(x, shape);
  return make({ kind: "relabel", type: x.type, shape, inputs: { x } });
}

export function expand(source: Value, shape: Shape): Value {
  if (isSameShape(source.shape, shape)) return source;
  if (source.shape.length > shape.length) throw misfit(source, shape);
  const aligned = [...repeated(1, shape.length - source.shape.length), ...source.shape];
  const narrow = aligned.map((extent, axis) => (extent === 1 ? 1 : entry(shape, axis)));
  const x = relabel(reshape(source, aligned), narrow);
  if (isSameShape(narrow, shape)) return x;
  if (x.kind === "literal") return make({ ...x, shape });
  return make({
    kind: "expand",
    type: x.type,
    shape,
    inputs: x.kind === "expand" ? x.inputs : { x },
  });
}

export function transpose(x: Value, order: readonly number[]): Value {
  if (order.every((axis, position) => axis === position)) return x;
  const shape = reordered(x.shape, order);
  if (x.kind === "literal") return make({ ...x, shape });
  if (x.kind === "transpose") return transpose(x.inputs.x, reordered(x.order, order));
  return make({ kind: "transpose", type: x.type, shape, inputs: { x }, order });
}

/** Takes an axis out and puts it at another position. Negative ones count from the end. */
export function moveAxis(x: Value, from: number, to: number): Value {
  const axes = indices(x.shape.length);
  return transpose(x, axes.toSpliced(from, 1).toSpliced(entry(axes, to), 0, entry(axes, from)));
}

export function slice(x: Value, shape: Shape, starts: Shape, axes: readonly SliceAxis[]): Value {
  const isWhole = axes.every(({ from, step }, axis) => from === axis && step === 1);
  if (isWhole && starts.every((start) => start === 0) && isSameShape(shape, x.shape)) return x;
  return make({ kind: "slice", type: x.type, shape, inputs: { x }, starts, axes });
}

/** A run of positions along one axis, which may be negative. */
export function narrow(
  x: Value,
  axis: number,
  start: Extent,
  length: Extent,
  step: Extent = 1,
): Value {
  const rank = x.shape.length;
  const axes = indices(rank).map((from) => ({
    from,
    step: from === (axis + rank) % rank ? step : 1,
  }));
  return slice(x, x.shape.with(axis, length), repeated<Extent>(0, rank).with(axis, start), axes);
}

/** One position along an axis, which is dropped. */
export const select = (x: Value, axis: number, position: Extent): Value =>
  reshape(narrow(x, axis, position, 1), x.shape.toSpliced(axis, 1));

export function split(x: Value, axis: number, lengths: Shape): Value[] {
  return lengths.map((length, part) => narrow(x, axis, sum(lengths.slice(0, part)), length));
}

/** Replaces an axis, which may be negative, by several. */
export const unflatten = (x: Value, axis: number, extents: Shape): Value =>
  reshape(x, x.shape.toSpliced(axis, 1, ...extents));

/** Gives a vector further axes, so that it broadcasts along one of a tensor's. */
export const alongAxis = (vector: Value, axis: number, rank: number): Value =>
  reshape(vector, repeated<Extent>(1, rank).with(axis, product(vector.shape)));

/** Gives each position along an axis several times in a row. */
export function repeatEach(x: Value, axis: number, times: Extent): Value {
  const extent = entry(x.shape, axis);
  const spread = expand(unflatten(x, axis, [extent, 1]), x.shape.toSpliced(axis, 1, extent, times));
  return reshape(spread, x.shape.with(axis, product([extent, times])));
}

export function concat(given: readonly Value[], axis: number): Value {
  const parts = given.filter((part) => entry(part.shape, axis) !== 0);
  const first = parts[0] ?? entry(given, 0);
  if (parts.length < 2) return first;
  const lengths = parts.map((part) => entry(part.shape, axis));
  return make({
    kind: "concat",
    type: first.type,
    shape: first.shape.with(axis, sum(lengths)),
    inputs: parts.map((part, at) => relabel(part, first.shape.with(axis, entry(lengths, at)))),
    axis: (axis + first.shape.length) % first.shape.length,
  });
}

/** A tensor that has to stay in parts. */
export const inParts = (parts: readonly Value[], axis: number): Value =>
  make({ ...(concat(parts, axis) as Value<"concat">), isOversized: true });

export function pad(x: Value, before: Shape, after: Shape, mode = "constant", value = 0): Value {
  if ([...before, ...after].every((amount) => amount === 0)) return x;
  const shape = x.shape.map((extent, axis) =>
    sum([entry(before, axis), extent, entry(after, axis)]),
  );
  return make({ kind: "pad", type: x.type, shape, inputs: { x }, before, mode, value });
}

/** Cuts an axis short, or fills it up. */
export function withLength(x: Value, axis: number, length: Extent, filler = 0): Value {
  const extent = entry(x.shape, axis);
  if (isSame(extent, length)) return x;
  const none = repeated<Extent>(0, x.shape.length);
  return pad(x, none, none.with(axis, subtract(length, extent)), "constant", filler);
}
