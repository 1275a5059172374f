import {
  ceilDivide,
  entry,
  indices,
  isSameShape,
  maximum,
  multiply,
  product,
  subtract,
} from "../extents.js";
import { byFilter } from "../graph/convolution.js";
import type { Value, WindowAxis } from "../graph/value.js";
import { moveAxis, unflatten, withLength } from "../graph/views.js";
import { convolutionKind, weightLayoutOf } from "../kinds.js";
import { fromView, type Lazy } from "./lazy.js";
import type { Scheduler } from "./scheduler.js";
import { whole } from "./steps.js";

const filtersInPack = 8;
/** An input with so few channels is an image, which a direct kernel reads as it lies. */
const imageChannels = 4;
const still: WindowAxis = { stride: 1, dilation: 1, before: 0, after: 0 };

/** The weights as [filters, ...kernel, channels of a group], and that in packs of filters. */
function weightsOf(conv: Value<"conv">): Value {
  const channelsLast = moveAxis(byFilter(conv), 1, -1);
  if (weightLayoutOf(conv) === "nhwc") return channelsLast;
  const packs = ceilDivide(entry(conv.shape, 1), filtersInPack);
  const weights = withLength(channelsLast, 0, multiply(packs, filtersInPack));
  return moveAxis(unflatten(weights, 0, [packs, filtersInPack]), 1, -1);
}

export function convolutionLazy(value: Value<"conv">, scheduler: Scheduler): Lazy {
  const { x, bias, residual } = value.inputs;
  const channelsFirst = indices(x.shape.length);
  const channelsLast = [...channelsFirst.toSpliced(1, 1), 1];
  const isImage =
    Number(x.shape[1]) <= imageChannels && isSameShape(scheduler.orderOf(x), channelsFirst);
  const [down = still, across = still] = [value.window.at(-2), value.window.at(-1)];
  const output = scheduler.allocateInOrder(value, channelsLast);
  scheduler.add({
    op: "conv",
    fields: {
      ...convolutionKind(value),
      batch: x.shape[0],
      height: x.shape.length > 3 ? x.shape[2] : 1,
      width: x.shape.at(-1),
      layout: isImage && x.shape[1] !== 1 ? "nchw" : "nhwc",
      pad: down.before,
      padLeft: across.before,
      padBottom: maximum(down.after, 0),
      padRight: maximum(across.after, 0),
      outputPad: maximum(subtract(0, down.after), 0),
      outputPadWidth: maximum(subtract(0, across.after), 0),
    },
    operands: {
      input: whole(scheduler.denseInOrder(x, isImage ? channelsFirst : channelsLast)),
      ...scheduler.denseOperands({ weights: weightsOf(value), bias }),
      ...(residual && { residual: whole(scheduler.denseInOrder(residual, channelsLast)) }),
      output: whole(output.storage),
    },
    writes: ["output"],
    elements: product(value.shape),
  });
  return fromView(output, value.shape);
}
