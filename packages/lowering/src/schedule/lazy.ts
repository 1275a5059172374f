/*
 * A lazy tensor is a formula over strided operands that has not been run yet. Its axes need not be
 * those of its shape: they only count the same elements in the same order. So a reshape changes
 * nothing, and the other views change strides, once the axes are split to match the shape.
 */
import {
  add,
  denseStrides,
  type Extent,
  entry,
  exactQuotient,
  isSame,
  isSameShape,
  multiply,
  product,
  repeated,
  type Shape,
} from "../extents.js";
import type { SliceAxis } from "../graph/value.js";
import type { Storage } from "../plan.js";

/** An operand. Without a storage, its value is its position. */
export interface Leaf {
  readonly storage?: Storage;
  readonly offset: Extent;
  /** A further axis, along which the formula chooses. */
  readonly chosen?: { readonly count: Extent; readonly step: Extent };
}

export interface Axis {
  readonly extent: Extent;
  /** One for each leaf. */
  readonly strides: readonly Extent[];
}

export interface Lazy {
  /** As `elementwise` takes it, with `$0` for the first leaf. */
  readonly formula: string;
  readonly leaves: readonly Leaf[];
  /** Outermost first. */
  readonly axes: readonly Axis[];
}

/** A tensor in memory, with a stride for each axis of its shape. */
export interface View {
  readonly storage: Storage;
  readonly offset: Extent;
  readonly strides: readonly Extent[];
}

export function fromView(
  { storage, offset, strides }: Omit<View, "storage"> & Leaf,
  shape: Shape,
): Lazy {
  const axes = shape.map((extent, axis) => ({ extent, strides: [entry(strides, axis)] }));
  return { formula: "$0", leaves: [{ storage, offset }], axes };
}

export const denseView = (storage: Storage, shape: Shape): View => ({
  storage,
  offset: 0,
  strides: denseStrides(shape),
});

/** The storage that a lazy tensor only reads, computing nothing. */
export const storageOf = ({ formula, leaves }: Lazy): Storage | undefined =>
  formula === "$0" ? leaves[0]?.storage : undefined;

/** The fewest axes that walk the same positions. */
export function mergeAxes(axes: readonly Axis[]): Axis[] {
  const merged: Axis[] = [];
  for (const axis of axes) {
    if (axis.extent === 1) continue;
    const outer = merged.at(-1);
    const continues = outer?.strides.every((stride, leaf) =>
      isSame(stride, multiply(entry(axis.strides, leaf), axis.extent)),
    );
    if (outer && continues)
      merged.splice(-1, 1, { ...axis, extent: multiply(outer.extent, axis.extent) });
    else merged.push(axis);
  }
  return merged;
}

/** The axes, split and gathered into a group for each extent; undefined if they do not line up. */
export function groupAxes(
  given: readonly Axis[],
  shape: Shape,
  leaves: number,
): Axis[][] | undefined {
  if (
    isSameShape(
      given.map((axis) => axis.extent),
      shape,
    )
  ) {
    return given.map((axis) => (axis.extent === 1 ? [] : [axis]));
  }
  const axes = mergeAxes(given);
  const groups = shape.map((): Axis[] => []);
  const outermost = shape.findIndex((extent) => extent !== 1);
  if (outermost < 0) return groups;
  for (let index = shape.length - 1; index > outermost; index--) {
    for (let wanted = entry(shape, index); wanted !== 1; ) {
      const axis = axes.pop() ?? { extent: 1, strides: repeated(0, leaves) };
      // Both sides count the same elements, so the last axis holds whatever is still wanted.
      const isLast = axes.length === 0;
      const left = isSame(axis.extent, wanted) ? 1 : exactQuotient(axis.extent, wanted);
      if (left !== undefined || isLast) {
        const strides = axis.strides.map((stride) => multiply(stride, wanted));
        if (left !== 1 || isLast)
          axes.push({ extent: left ?? product(shape.slice(0, index)), strides });
        entry(groups, index).unshift({ ...axis, extent: wanted });
        break;
      }
      const rest = exactQuotient(wanted, axis.extent);
      if (rest === undefined) return undefined;
      entry(groups, index).unshift(axis);
      wanted = rest;
    }
  }
  const rest = axes.filter((axis) => axis.extent !== 1);
  const strides = rest[0]?.strides ?? repeated(0, leaves);
  return groups.with(
    outermost,
    rest.length > 1 ? rest : [{ extent: entry(shape, outermost), strides }],
  );
}

export const groupsOf = (lazy: Lazy, shape: Shape): Axis[][] | undefined =>
  groupAxes(lazy.axes, shape, lazy.leaves.length);

/** The strides of a group that is one axis at most. */
function soleStrides(group: readonly Axis[], leaves: number): readonly Extent[] | undefined {
  const merged = mergeAxes(group);
  return merged.length > 1 ? undefined : (merged[0]?.strides ?? repeated(0, leaves));
}

/** A lazy tensor as it lies in memory, if it does. An axis of extent 1 has a stride of 0. */
export function toView(lazy: Lazy, shape: Shape): View | undefined {
  const storage = storageOf(lazy);
  const strides = storage && groupsOf(lazy, shape)?.map((group) => soleStrides(group, 1)?.[0]);
  if (!storage || !strides?.every((stride) => stride !== undefined)) return undefined;
  return { storage, offset: entry(lazy.leaves, 0).offset, strides };
}

export function transposed(lazy: Lazy, shape: Shape, order: readonly number[]): Lazy | undefined {
  const groups = groupsOf(lazy, shape);
  return groups && { ...lazy, axes: order.flatMap((axis) => entry(groups, axis)) };
}

export function expanded(lazy: Lazy, shape: Shape, target: Shape): Lazy | undefined {
  const still = repeated(0, lazy.leaves.length);
  const axes = groupsOf(lazy, shape)?.flatMap((group, axis) =>
    shape[axis] === 1 ? { extent: entry(target, axis), strides: still } : group,
  );
  return axes && { ...lazy, axes };
}

export function sliced(
  lazy: Lazy,
  shape: Shape,
  slice: { shape: Shape; starts: Shape; axes: readonly SliceAxis[] },
): Lazy | undefined {
  const groups = groupsOf(lazy, shape);
  if (!groups) return undefined;
  const walks = groups.map((group) => soleStrides(group, lazy.leaves.length));
  const axes: Axis[] = [];
  for (const [axis, { from, step }] of slice.axes.entries()) {
    const extent = entry(slice.shape, axis);
    const strides = walks[from]?.map((stride) => multiply(stride, step));
    const isWhole = step === 1 && slice.starts[from] === 0 && isSame(extent, entry(shape, from));
    if (strides) axes.push({ extent, strides });
    else if (isWhole) axes.push(...entry(groups, from));
    else return undefined;
  }
  const leaves = lazy.leaves.map((leaf, index) => {
    const skipped = slice.starts.map((start, axis) => multiply(start, walks[axis]?.[index] ?? 0));
    return { ...leaf, offset: skipped.reduce(add, leaf.offset) };
  });
  return { ...lazy, leaves, axes };
}
