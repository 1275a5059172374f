/* Values whose every element is computed by itself. */
import { type TensorType, type TermFunction, tensorTypeBits } from "@kernelpick/problem-key";
import { type Extent, entry, isNumeric, product, repeated, type Shape } from "../extents.js";
import type { Storage } from "../plan.js";
import { isFloat } from "../tensor-type.js";
import { make, type Value } from "./value.js";
import { alongAxis, expand, moveAxis, reshape } from "./views.js";

/** A value, or a number that takes the type of the values beside it. */
export type Argument = Value | number;

export const stored = (storage: Storage, shape: Shape): Value =>
  make({ kind: "stored", type: storage.type, shape, inputs: {}, storage });

export const literal = (value: number, type: TensorType, shape: Shape = []): Value =>
  make({ kind: "literal", type, shape, inputs: {}, value });

/** A tensor whose elements are known, though perhaps only as expressions. */
export function listed(values: readonly Extent[], type: TensorType, shape: Shape): Value {
  const [first = 0] = values;
  const isUniform = typeof first === "number" && values.every((value) => Object.is(value, first));
  if (isUniform && (isFloat(type) || Math.abs(first) < 2 ** 31)) return literal(first, type, shape);
  const key = isNumeric(values) ? `${type}[${values}]` : undefined;
  return stored({ type, length: values.length, source: { kind: "values", values }, key }, shape);
}

export const scalar = (value: Extent, type: TensorType): Value => listed([value], type, []);

/** Each position's coordinate along one axis of a tensor of some rank, ready to broadcast. */
export const coordinate = (extent: Extent, axis = 0, rank = 1): Value =>
  alongAxis(make({ kind: "index", type: "i32", shape: [extent], inputs: {} }), axis, rank);

export function broadcastShape(shapes: readonly Shape[]): Shape {
  const rank = Math.max(...shapes.map((shape) => shape.length));
  return repeated(1, rank).map((_, axis) => {
    const extents = shapes.map((shape) => shape[axis - rank + shape.length] ?? 1);
    // They have to be equal, so the simplest stands for all.
    const length = (extent: Extent): number =>
      typeof extent === "number" ? 0 : `${extent}`.length;
    return extents.filter((extent) => extent !== 1).sort((a, b) => length(a) - length(b))[0] ?? 1;
  });
}

const predicates = new Set<string>(["eq", "lt", "le", "gt", "ge", "isNan", "isInf"]);
const overflowing = new Set<string>(["add", "sub", "mul", "div", "neg", "abs", "pow"]);

/** The second arguments that change nothing. */
const neutrals: Partial<Record<TermFunction, number>> = { add: 0, sub: 0, mul: 1, div: 1 };

/** Enough to work out the scale of an attention, so that patterns see a number. */
const onNumbers: Partial<Record<TermFunction, (a: number, b: number) => number>> = {
  mul: (a, b) => a * b,
  div: (a, b) => a / b,
  pow: (a, b) => a ** b,
  sqrt: Math.sqrt,
  reciprocal: (a) => 1 / a,
};

export function apply(name: TermFunction, ...given: Argument[]): Value {
  const data = name === "where" ? given.slice(1) : given;
  const type = data.find((argument) => typeof argument !== "number")?.type ?? "f32";
  const values = given.map((each) => (typeof each === "number" ? literal(each, type) : each));
  const shape = broadcastShape(values.map((value) => value.shape));
  const numbers = values.flatMap((value) => (value.kind === "literal" ? value.value : []));
  const fold = isFloat(type) && numbers.length === values.length ? onNumbers[name] : undefined;
  if (fold) return literal(Math.fround(fold(entry(numbers, 0), entry(numbers, -1))), type, shape);
  const inputs = values.map((value) => expand(value, shape));
  if (values[1]?.kind === "literal" && values[1].value === neutrals[name]) return entry(inputs, 0);
  const result = make({
    kind: "apply",
    type: predicates.has(name) ? "bool" : type,
    shape,
    inputs,
    name,
  });
  // A formula computes narrow integers in 32 bits, so they have to be made to wrap around.
  const wraps = overflowing.has(name) && !isFloat(type) && tensorTypeBits[type] < 32;
  return wraps ? converted(result, type) : result;
}

const converted = (x: Value, type: TensorType): Value =>
  make({ kind: "apply", type, shape: x.shape, inputs: [x], name: type });

export function cast(x: Value, type: TensorType): Value {
  if (x.type === type) return x;
  const isExact = x.kind === "literal" && (x.value === 0 || x.value === 1);
  if (isExact) return make({ ...x, type });
  // Widening loses nothing, so its source can be cast in its place.
  const source = castSource(x);
  return source && x.type === "f32" && isFloat(source.type)
    ? cast(source, type)
    : converted(x, type);
}

/** What a value is a cast of. */
export const castSource = (x: Value): Value | undefined =>
  x.kind === "apply" && x.name === x.type ? x.inputs[0] : undefined;

/** Leaves out an operand that is absent. */
const unlessAbsent =
  (name: TermFunction) =>
  (x: Value, y: Argument | undefined): Value =>
    y === undefined ? x : apply(name, x, y);

export const plus = unlessAbsent("add");
export const minus = unlessAbsent("sub");
export const times = unlessAbsent("mul");
export const over = unlessAbsent("div");

/** Chooses along an axis of `x`, by an index that has the result's shape. The other axes broadcast. */
export function lookup(x: Value, axis: number, index: Value, tableShape: Shape): Value {
  const count = entry(x.shape, axis);
  const table = expand(reshape(moveAxis(x, axis, -1), [...tableShape, count]), [
    ...index.shape,
    count,
  ]);
  return make({ kind: "lookup", type: x.type, shape: index.shape, inputs: { table, index } });
}

/** ONNX's Gather. */
export function gather(x: Value, axis: number, index: Value): Value {
  const spread = reshape(index, [...index.shape, ...repeated(1, x.shape.length - axis - 1)]);
  const shape = x.shape.toSpliced(axis, 1, ...index.shape);
  const tableShape = x.shape.toSpliced(axis, 1, ...repeated(1, index.shape.length));
  return lookup(x, axis, expand(spread, shape), tableShape);
}

export const flattened = (x: Value): Value => reshape(x, [product(x.shape)]);
