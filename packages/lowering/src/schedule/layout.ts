/*
 * A formula's result is laid out as its operands are. That is how a network stays channels-last
 * from one convolution to the next, without any pass that says so.
 */
import { entry, indices, memoryOrder, reordered, type Shape } from "../extents.js";
import { type Axis, groupsOf, type Lazy } from "./lazy.js";

/** The first operand that is read whole, with no broadcasting. */
function leadingLeaf({ leaves }: Lazy, axes: readonly Axis[]): number {
  return leaves.findIndex(
    ({ storage, chosen }, leaf) =>
      storage && !chosen && axes.every(({ strides }) => strides[leaf] !== 0),
  );
}

const varies = ({ extent, strides }: Axis): boolean =>
  extent !== 1 && strides.some((stride) => stride !== 0);

/** The axes along which a lazy tensor changes, in the order in which to lay them out. */
export function varyingAxes(lazy: Lazy): Axis[] {
  const axes = lazy.axes.filter(varies);
  const leaf = leadingLeaf(lazy, axes);
  return leaf < 0
    ? axes
    : reordered(axes, memoryOrder(axes.map(({ strides }) => entry(strides, leaf))));
}

/** The same order, for the axes of a shape. Those of extent 1 keep their places. */
export function layoutOrder(lazy: Lazy, shape: Shape): number[] | undefined {
  const groups = groupsOf(lazy, shape);
  const leaf = leadingLeaf(
    lazy,
    lazy.axes.filter(({ extent }) => extent !== 1),
  );
  if (!groups || leaf < 0) return undefined;
  const long = indices(shape.length).filter((axis) => shape[axis] !== 1);
  const strides = long.map((axis) => groups[axis]?.[0]?.strides[leaf] ?? 0);
  const sorted = reordered(long, memoryOrder(strides));
  return indices(shape.length).map((axis) => sorted[long.indexOf(axis)] ?? axis);
}
