import { times } from "../../../source-text.js";
import type { Buffer } from "../../../toolkit/portable/dialect.js";
import { load, loadWhere } from "../../../toolkit/portable/storage.js";
import { apply, integer, ramp, type Value } from "../../../toolkit/portable/value.js";
import type { Writer } from "../../../toolkit/portable/writer.js";
import { packedFilters } from "../geometry.js";
import { columnsSeen, type DirectParameters, unrollsRow } from "./parameters.js";

/** What one thread computes: its first filter, and its first pixel. */
export interface Strip {
  readonly filter: Value;
  readonly x: Value;
  readonly y: Value;
  readonly image: Value;
}

export type Operands = Readonly<
  Record<"input" | "weights" | "output" | "bias" | "residual", Buffer>
>;

/** Up to this many rows of the kernel, a GPU has all their loads in flight together. */
const mostUnrolledRows = 7;

/** Where a thread's weights start, and the elements between its filters, taps and channels. */
function weightsOf(
  k: Writer,
  parameters: DirectParameters,
  filter: Value,
  group: Value,
): Record<"start" | "filter" | "tap" | "channel", Value> {
  const { weightLayout, transposed, depthwise, kernel, kernelWidth } = parameters;
  const [one, taps] = [integer(1), integer(kernel * kernelWidth)];
  const [channels, filters, depth] = depthwise
    ? [one, one, taps]
    : [k.size("groupChannels"), k.size("m"), k.size("filterLength")];
  if (weightLayout === "packed") {
    const start = filter
      .and(-packedFilters)
      .times(depth)
      .plus(filter.and(packedFilters - 1));
    const tap = depthwise ? integer(packedFilters) : channels.times(packedFilters);
    return { start, filter: one, tap, channel: integer(packedFilters) };
  }
  const isLast = weightLayout === "nhwc";
  if (!transposed || depthwise) {
    return {
      start: filter.times(depth),
      filter: depth,
      tap: isLast ? channels : one,
      channel: isLast ? one : taps,
    };
  }
  const [first, step] = [k.let("groupStart", group.times(filters)), isLast ? one : taps];
  return {
    start: first.times(depth).plus(filter.minus(first).times(step)),
    filter: step,
    tap: isLast ? filters : one,
    channel: filters.times(taps),
  };
}

export function accumulate(
  k: Writer,
  parameters: DirectParameters,
  { input, weights }: Operands,
  place: Strip,
  sums: readonly Value[][],
): void {
  const {
    layout,
    weightLayout,
    transposed,
    depthwise,
    kernel,
    kernelWidth,
    strideWidth,
    dilationWidth,
    lanes,
    vectors,
  } = parameters;
  const { isGpu } = k.dialect;
  const [height, width, channels] = [k.size("height"), k.size("width"), k.size("channels")];
  const [perPixel, perChannel] =
    layout === "nhwc" ? [channels, integer(1)] : [integer(1), k.size("plane", "height * width")];
  const group = depthwise
    ? place.filter
    : k.let("groupIndex", apply("quotient", place.filter, k.size("m")));
  const firstChannel = depthwise ? group : group.times(k.size("groupChannels"));
  const start = k.let(
    "start",
    place.image
      .times(k.size("imageSize", "channels * height * width"))
      .plus(firstChannel.times(perChannel)),
  );
  const steps = weightsOf(k, parameters, place.filter, group);
  const weightsStart = k.let("weightsStart", steps.start);
  const padLeft = k.size("padLeft");
  const left = k.let(
    "left",
    transposed ? place.x.plus(padLeft) : place.x.times(strideWidth).minus(padLeft),
  );

  /** The weights of a thread's filters, at one tap and channel. */
  const weightsAt = (index: Value): Value[] =>
    times(vectors, (vector) => {
      if (weightLayout !== "packed")
        return load(
          k,
          weights,
          ramp(index.plus(steps.filter.times(vector * lanes)), steps.filter, lanes),
        );
      const filter = vector * lanes;
      const panel =
        filter < packedFilters
          ? 0
          : k.size("filterLength").times(filter - (filter % packedFilters));
      return load(k, weights, index.plus(panel).plus(filter % packedFilters), lanes);
    });

  /** Adds one row of the kernel. */
  function addRow(
    channel: Value,
    tapRow: Value,
    row: Value,
    isRow: Value | undefined,
    mayLeaveRow: boolean,
  ): void {
    const rowStart = k.let(
      "rowStart",
      start.plus(row.times(width).times(perPixel)).plus(channel.times(perChannel)),
    );
    const firstWeight = k.let(
      "firstWeight",
      weightsStart
        .plus(channel.times(steps.channel))
        .plus(tapRow.times(kernelWidth).times(steps.tap)),
    );
    const read = (column: Value, isColumn: Value | undefined): Value => {
      const count = depthwise ? lanes : 1;
      const index = rowStart.plus(column.times(perPixel));
      if (!isColumn) return load(k, input, index, count).splat(lanes);
      return loadWhere(k, isRow ? isRow.and(isColumn) : isColumn, input, index, count).splat(lanes);
    };
    const add = (tap: Value, seen: (pixel: number) => Value): void => {
      const factors = weightsAt(firstWeight.plus(tap.times(steps.tap)));
      for (const [pixel, ofPixel] of sums.entries()) {
        const value = seen(pixel);
        for (const [vector, sum] of ofPixel.entries())
          k.assign(sum, sum.plus(value.times(factors[vector] as Value)));
      }
    };
    if (unrollsRow(parameters)) {
      const loaded = new Map<number, Value>();
      const seenAt = (offset: number): Value => {
        const column = left.plus(offset);
        const value =
          loaded.get(offset) ??
          k.let("spread", read(column, mayLeaveRow ? column.within(width) : undefined));
        loaded.set(offset, value);
        return value;
      };
      for (let tap = 0; tap < kernelWidth; tap++)
        add(integer(tap), (pixel) => seenAt(pixel * strideWidth + tap * dilationWidth));
      return;
    }
    k.loop("tapColumn", { to: kernelWidth }, (tap) =>
      add(tap, (pixel) => {
        const first = left.plus(transposed ? pixel : pixel * strideWidth);
        return read(
          ...sourceOf(k, transposed, first, tap.times(dilationWidth), integer(strideWidth), width),
        );
      }),
    );
  }

  function addChannel(channel: Value, mayLeaveRow: boolean): void {
    const [stride, pad] = [k.size("stride"), k.size("pad")];
    const top = transposed ? place.y.plus(pad) : place.y.times(stride).minus(pad);
    const visit = (tapRow: Value): void => {
      const [row, isRow] = sourceOf(
        k,
        transposed,
        top,
        tapRow.times(k.size("dilation")),
        stride,
        height,
      );
      // A processor predicts the branch, while a GPU would wait for each row's loads in turn.
      if (isGpu) addRow(channel, tapRow, row, isRow, true);
      else k.when(isRow, () => addRow(channel, tapRow, row, undefined, mayLeaveRow));
    };
    if (isGpu && kernel <= mostUnrolledRows) times(kernel, (tapRow) => visit(integer(tapRow)));
    else k.loop("tapRow", { to: kernel }, visit);
  }

  const addAll = (mayLeaveRow: boolean): void =>
    depthwise
      ? addChannel(integer(0), mayLeaveRow)
      : k.loop("channel", { to: k.size("groupChannels") }, (channel) =>
          addChannel(channel, mayLeaveRow),
        );
  if (isGpu || !unrollsRow(parameters)) {
    addAll(true);
    return;
  }
  const reach = columnsSeen(parameters).at(-1) ?? 0;
  const isInterior = k.let("isInterior", left.atLeast(0).and(left.plus(reach).below(width)));
  k.when(isInterior, () => addAll(false));
  k.when(isInterior.not(), () => addAll(true));
}

/** The row or column of the input that lies under a tap, and whether there is one. */
function sourceOf(
  k: Writer,
  transposed: boolean,
  first: Value,
  offset: Value,
  stride: Value,
  extent: Value,
): [Value, Value] {
  if (!transposed) {
    const at = k.let("at", first.plus(offset));
    return [at, k.let("isInside", at.within(extent))];
  }
  const spread = k.let("distance", first.minus(offset));
  const at = k.let("at", apply("quotient", spread.max(0), stride));
  return [at, k.let("isInside", at.times(stride).equals(spread).and(at.below(extent)))];
}
