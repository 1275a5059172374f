/*
 * A formula's result is laid out as its operands are. That is how a network stays channels-last
 * from one convolution to the next, without any pass that says so.
 */
import { entry, indices, memoryOrder, reordered, type Shape } from "../extents.js";
import { type Axis, groupsOf, type Lazy } from "./lazy.js";

/** The first operand that changes along some axis of every group, and so has an order to follow. */
function leadingLeaf({ leaves }: Lazy, groups: readonly (readonly Axis[])[]): number {
  return leaves.findIndex(
    ({ storage, chosen }, leaf) =>
      storage &&
      !chosen &&
      groups.every((group) => group.some(({ strides }) => strides[leaf] !== 0)),
  );
}

const varies = ({ extent, strides }: Axis): boolean =>
  extent !== 1 && strides.some((stride) => stride !== 0);

/** The axes along which a lazy tensor changes, in the order in which to lay them out. */
export function varyingAxes(lazy: Lazy): Axis[] {
  const axes = lazy.axes.filter(varies);
  const leaf = leadingLeaf(
    lazy,
    axes.map((axis) => [axis]),
  );
  return leaf < 0
    ? axes
    : reordered(axes, memoryOrder(axes.map(({ strides }) => entry(strides, leaf))));
}

/** The same order for the axes of a shape, if an operand has one. Those of extent 1 stay put. */
export function layoutOrder(lazy: Lazy, shape: Shape): number[] | undefined {
  const long = indices(shape.length).filter((axis) => shape[axis] !== 1);
  const all = groupsOf(lazy, shape);
  const groups = all && reordered(all, long);
  const leaf = groups ? leadingLeaf(lazy, groups) : -1;
  if (!groups || leaf < 0) return undefined;
  const strides = groups.map(
    (group) => group.map((axis) => entry(axis.strides, leaf)).find((stride) => stride !== 0) ?? 0,
  );
  const sorted = reordered(long, memoryOrder(strides));
  return indices(shape.length).map((axis) => sorted[long.indexOf(axis)] ?? axis);
}
