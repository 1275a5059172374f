import { type Extent, exactQuotient, isAtMost, isSame, product } from "../extents.js";
import type { Value } from "../graph/value.js";
import { narrow, reshape } from "../graph/views.js";
import { attentionKind } from "../kinds.js";
import type { StepFields } from "../plan.js";
import { capacity } from "./caches.js";
import { fromView, groupsOf, type Lazy, mergeAxes, type View } from "./lazy.js";
import type { Scheduler } from "./scheduler.js";
import { whole } from "./steps.js";

type Heads = readonly [batch: Extent, heads: Extent, tokens: Extent, size: Extent];

/** How many heads in a row are the same memory, as when an exporter repeats keys for each query. */
function headRepeats(value: Value, scheduler: Scheduler): Extent {
  const heads = groupsOf(scheduler.materialise(value), value.shape)?.[1] ?? [];
  const innermost = mergeAxes(heads).at(-1);
  return innermost?.strides[0] === 0 ? innermost.extent : 1;
}

/** One head of each run of equal ones. */
function distinctHeads(value: Value, repeats: Extent): Value {
  const [batch, heads, tokens, size] = value.shape as Heads;
  const count = exactQuotient(heads, repeats) ?? 1;
  const runs = reshape(value, [batch, count, repeats, tokens, size]);
  return repeats === 1 ? value : reshape(narrow(runs, 2, 0, 1), [batch, count, tokens, size]);
}

/** A tensor whose last axis is contiguous, and which broadcasts along none. */
function rowsOf(value: Value, scheduler: Scheduler): View {
  const fits = (stride: Extent, axis: number): boolean =>
    value.shape[axis] === 1 || (axis === 3 ? stride === 1 : stride !== 0 && isAtMost(0, stride));
  scheduler.materialise(value);
  return scheduler.view(value, (strides) => strides.every(fits));
}

/** The same for a mask, of which only the part that varies is stored. */
function maskOf(value: Value, scheduler: Scheduler): View {
  const isBroadcast = scheduler
    .strided(value)
    .strides.map((stride, axis) => stride === 0 && axis < 3);
  const varying = isBroadcast.reduce((x, is, axis) => (is ? narrow(x, axis, 0, 1) : x), value);
  const view = rowsOf(varying, scheduler);
  return { ...view, strides: view.strides.map((stride, axis) => (isBroadcast[axis] ? 0 : stride)) };
}

const viewFields = (name: string, { offset, strides }: View, rows = "Token"): StepFields => ({
  [`${name}BatchStride`]: strides[0],
  [`${name}HeadStride`]: strides[1],
  [`${name}${rows}Stride`]: strides[2],
  [`${name}Offset`]: offset,
});

export function attentionLazy(value: Value<"attention">, scheduler: Scheduler): Lazy {
  const { inputs, scale, softCap, window } = value;
  const [keyRepeats, valueRepeats] = [
    headRepeats(inputs.k, scheduler),
    headRepeats(inputs.v, scheduler),
  ];
  const repeats = isSame(keyRepeats, valueRepeats) ? keyRepeats : 1;
  const keys = distinctHeads(inputs.k, repeats);
  const [q, k, v] = [inputs.q, keys, distinctHeads(inputs.v, repeats)].map((each) =>
    rowsOf(each, scheduler),
  ) as [View, View, View];
  const mask = inputs.mask && maskOf(inputs.mask, scheduler);
  // The heads are nearly always joined next, which is free if the tokens come first.
  const o = scheduler.allocateInOrder(value, [0, 2, 1, 3]);
  const [batch, heads, queries] = inputs.q.shape as Heads;
  const [, kvHeads, length] = keys.shape as Heads;
  // With lengths on the device, a cache's capacity can stand for its length, which changes less.
  const isCached = scheduler.places.has(inputs.k) && scheduler.places.has(inputs.v);
  scheduler.add({
    op: "attention",
    fields: {
      ...attentionKind(value),
      batch,
      heads,
      kvHeads,
      queries,
      keys: isCached && inputs.lengths && !mask ? capacity : length,
      scale,
      softCap,
      window,
      ...viewFields("q", q),
      ...viewFields("k", k),
      ...viewFields("v", v),
      ...viewFields("o", o),
      ...(mask && viewFields("mask", mask, "Query")),
    },
    operands: {
      q: whole(q.storage),
      k: whole(k.storage),
      v: whole(v.storage),
      o: whole(o.storage),
      ...(mask && { mask: whole(mask.storage) }),
      ...scheduler.denseOperands({ lengths: inputs.lengths }),
    },
    writes: ["o"],
    elements: product(value.shape),
  });
  return fromView(o, value.shape);
}
