/* Kernels that move or reduce data. Each keeps the layout that its input has. */
import { UnsupportedError } from "../errors.js";
import {
  add,
  type Extent,
  entry,
  indices,
  isSame,
  multiply,
  product,
  reordered,
} from "../extents.js";
import type { Value } from "../graph/value.js";
import { capacity } from "./caches.js";
import { zip } from "./combine.js";
import { layoutOrder } from "./layout.js";
import { fromView, type Lazy } from "./lazy.js";
import type { Scheduler } from "./scheduler.js";
import { mostAxes, numberText, stridedSteps, whole } from "./steps.js";

export function concatLazy(value: Value<"concat">, scheduler: Scheduler): Lazy {
  const { inputs, axis, shape } = value;
  const cache = scheduler.places.get(value);
  // A part of one position says nothing of where the axis belongs.
  const orders = inputs.map((part) =>
    part.shape[axis] === 1 ? undefined : layoutOrder(scheduler.lazy(part), part.shape),
  );
  const order = orders.find(Boolean) ?? indices(shape.length);
  const view = cache ?? scheduler.allocateInOrder(value, order);
  let offset: Extent = 0;
  for (const [index, part] of inputs.entries()) {
    if (!cache || index > 0) scheduler.write(part, { ...view, offset });
    offset = add(offset, multiply(entry(part.shape, axis), entry(view.strides, axis)));
  }
  return fromView(view, shape);
}

export function scatterLazy(value: Value<"scatter">, scheduler: Scheduler): Lazy {
  const { inputs, axis, shape, type } = value;
  const cache = scheduler.places.get(value);
  const view = cache ?? scheduler.allocateInOrder(value, indices(shape.length));
  if (!cache) scheduler.write(inputs.x, view);
  const walked = inputs.updates.shape;
  // Bounded by a cache's capacity, the step stays the same from one token to the next.
  const chosen = { count: cache ? capacity : entry(shape, axis), step: entry(view.strides, axis) };
  const target = fromView({ ...view, strides: view.strides.with(axis, 0) }, walked);
  const parts = [inputs.updates, inputs.index].map((part) =>
    fromView(scheduler.strided(part), walked),
  );
  const leaves = target.leaves.map((leaf) => ({ ...leaf, chosen }));
  const reduction = value.reduction === "append" ? "none" : value.reduction;
  const fields = { type, indexType: inputs.index.type, reduction };
  const lazy = zip([...parts, { ...target, leaves }], () => "") as Lazy;
  scheduler.add(...stridedSteps("scatter", lazy, ["x", "index", "y"], fields));
  return fromView(view, shape);
}

export function padLazy(value: Value<"pad">, scheduler: Scheduler): Lazy {
  const { x } = value.inputs;
  const order = scheduler.orderOf(x);
  const axes: { n: Extent; size: Extent; before: Extent; isPlain: boolean }[] = [];
  for (const axis of order.toReversed()) {
    const [n, size, before] = [value.shape, x.shape, value.before].map((list) =>
      entry(list, axis),
    ) as [Extent, Extent, Extent];
    const isPlain = before === 0 && isSame(n, size);
    const inner = isPlain && axes.at(-1)?.isPlain ? (axes.pop()?.n ?? 1) : 1;
    axes.push({ n: multiply(n, inner), size: multiply(size, inner), before, isPlain });
  }
  if (axes.length > mostAxes)
    throw new UnsupportedError(`at most ${mostAxes} axes can be padded`, "Pad");
  const perAxis = axes.flatMap(({ n, size, before }, axis) => [
    [`n${axis}`, n],
    [`size${axis}`, size],
    [`before${axis}`, before],
  ]);
  const { type, mode } = value;
  const view = scheduler.allocateInOrder(value, order);
  scheduler.add({
    op: "pad",
    fields: {
      rank: axes.length,
      ...Object.fromEntries(perAxis),
      type,
      mode,
      value: numberText(value.value),
    },
    operands: { x: whole(scheduler.denseInOrder(x, order)), y: whole(view.storage) },
    writes: ["y"],
    elements: product(value.shape),
  });
  return fromView(view, value.shape);
}

export function reduceLazy(value: Value<"reduce">, scheduler: Scheduler): Lazy {
  const { x } = value.inputs;
  const isReduced = (axis: number): boolean => value.axes.includes(axis);
  const found = scheduler.orderOf(x);
  // The reduced axes are gathered where the first of them lies, which is free if they are together.
  const first = Math.max(
    found.findIndex((axis) => isReduced(axis) && x.shape[axis] !== 1),
    0,
  );
  const outer = found.slice(0, first).filter((axis) => !isReduced(axis));
  const inner = found.slice(first).filter((axis) => !isReduced(axis));
  const groups = [outer, found.filter(isReduced), inner];
  const [rows, n, innerCount] = groups.map((group) => product(reordered(x.shape, group)));
  const view = scheduler.allocateInOrder(value, groups.flat());
  scheduler.add({
    op: "reduce",
    fields: { rows, n, inner: innerCount, type: x.type, kind: value.reduction, last: value.last },
    operands: { x: whole(scheduler.denseInOrder(x, groups.flat())), y: whole(view.storage) },
    writes: ["y"],
    elements: product(value.shape),
  });
  return fromView(view, value.shape);
}
