/* Arithmetic on extents, and the few questions about shapes that every pass asks. */
import {
  type Extent,
  evaluateExtent,
  floorDivide,
  multiply,
  type Shape,
  symbolsOf,
} from "@kernelpick/shape-inference";
import { entry, isSame } from "@kernelpick/shape-inference/stepwise";

export {
  add,
  type Extent,
  floorDivide,
  maximum,
  multiply,
  product,
  type Shape,
  subtract,
} from "@kernelpick/shape-inference";
export {
  ceilDivide,
  entry,
  indices,
  isAtMost,
  isNumeric,
  isSame,
  sum,
} from "@kernelpick/shape-inference/stepwise";

export const isSameShape = (a: Shape, b: Shape): boolean =>
  a.length === b.length && a.every((extent, axis) => isSame(extent, entry(b, axis)));

export const repeated = <Item>(item: Item, count: number): Item[] =>
  new Array<Item>(count).fill(item);

/** a / b, if that is whole for every value of the symbols. */
export function exactQuotient(a: Extent, b: Extent): Extent | undefined {
  const quotient = floorDivide(a, b);
  return isSame(multiply(quotient, b), a) ? quotient : undefined;
}

export function denseStrides(shape: Shape): Extent[] {
  const strides = repeated<Extent>(1, shape.length);
  for (let axis = shape.length - 1; axis > 0; axis--) {
    strides[axis - 1] = multiply(entry(strides, axis), entry(shape, axis));
  }
  return strides;
}

/** An extent's magnitude at some middling sizes. It guides layouts, and never decides a result. */
export function typical(extent: Extent): number {
  if (typeof extent === "number") return Math.abs(extent);
  const sizes = Object.fromEntries(symbolsOf(extent).map((name) => [name, 256]));
  return Math.abs(evaluateExtent(extent, sizes) ?? 1);
}

/** The axes from the one with the longest stride to the one with the shortest. */
export const memoryOrder = (strides: readonly Extent[]): number[] =>
  strides
    .map((stride, axis) => ({ axis, length: typical(stride) }))
    .sort((a, b) => b.length - a.length)
    .map(({ axis }) => axis);

/** The order that undoes another. */
export const inverseOrder = (order: readonly number[]): number[] =>
  order.map((_, axis) => order.indexOf(axis));

export const reordered = <Item>(list: readonly Item[], order: readonly number[]): Item[] =>
  order.map((axis) => entry(list, axis));
