/* The reverse of fusion: what the target has no kernel for is spelt out in simpler values. */
import {
  add,
  type Extent,
  entry,
  floorDivide,
  indices,
  multiply,
  product,
  repeated,
  subtract,
} from "../extents.js";
import { speltOutAttention } from "../graph/attention.js";
import { byFilter } from "../graph/convolution.js";
import { cast, minus } from "../graph/formulas.js";
import { matmul } from "../graph/kernels.js";
import { dequantised } from "../graph/quantised.js";
import type { Pattern } from "../graph/rewrite.js";
import type { Value, WindowAxis } from "../graph/value.js";
import { moveAxis, narrow, pad, reshape, slice, unflatten, withLength } from "../graph/views.js";
import type { HasKernel } from "../kinds.js";

/** Puts zeros after each position along an axis. */
function spacedOut(x: Value, axis: number, stride: number): Value {
  const extent = entry(x.shape, axis);
  const spaced = withLength(unflatten(x, axis, [extent, 1]), axis + 1, stride);
  return reshape(spaced, x.shape.with(axis, multiply(extent, stride)));
}

/** A convolution as the product of its input's windows with its weights. */
function windowsTimesWeights(conv: Value<"conv">): Value {
  const { groups, transposed } = conv;
  const [batch, filters, ...positions] = conv.shape as [Extent, Extent, ...Extent[]];
  let [x, weights] = [moveAxis(conv.inputs.x, 1, -1), byFilter(conv)];
  const kernel = weights.shape.slice(2);
  const window = conv.window.map((given, axis): WindowAxis => {
    if (!transposed) return given;
    // Its adjoint slides the mirrored kernel over the input, spaced out by the stride.
    const size = entry(kernel, axis);
    x = spacedOut(x, axis + 1, given.stride);
    weights = narrow(weights, axis + 2, subtract(size, 1), size, -1);
    const reach = multiply(subtract(size, 1), given.dilation);
    const after = subtract(add(reach, 1 - given.stride), given.after);
    return { stride: 1, dilation: given.dilation, before: subtract(reach, given.before), after };
  });
  const padded = pad(
    x,
    [0, ...window.map(({ before }) => before), 0],
    [0, ...window.map(({ after }) => after), 0],
  );
  const channels = entry(weights.shape, 1);
  const grouped = unflatten(padded, -1, [groups, channels]);
  const rank = kernel.length;
  const patches = slice(
    grouped,
    [groups, batch, ...positions, ...kernel, channels],
    repeated(0, rank + 3),
    [
      { from: rank + 1, step: 1 },
      { from: 0, step: 1 },
      ...indices(rank).map((axis) => ({ from: axis + 1, step: entry(window, axis).stride })),
      ...indices(rank).map((axis) => ({ from: axis + 1, step: entry(window, axis).dilation })),
      { from: rank + 2, step: 1 },
    ],
  );
  const [depth, columns] = [product([...kernel, channels]), floorDivide(filters, groups)];
  const right = moveAxis(reshape(moveAxis(weights, 1, -1), [groups, columns, depth]), 1, 2);
  const result = matmul(reshape(patches, [groups, product([batch, ...positions]), depth]), right);
  return moveAxis(reshape(moveAxis(result, 0, 1), [batch, ...positions, filters]), -1, 1);
}

/** It runs before the epilogues are fused, so none has to be taken apart. */
export const fallbacks =
  (hasKernel: HasKernel): Pattern =>
  (value) => {
    if (value.kind === "conv" && !hasKernel(value)) return windowsTimesWeights(value);
    if (value.kind === "attention" && !hasKernel(value)) return speltOutAttention(value);
    if (value.kind === "integerMatmul" && !hasKernel(value)) {
      const { a, b, zero, zeroPoints } = value.inputs;
      const centred = (x: Value, point?: Value): Value =>
        minus(cast(x, "f32"), point && cast(point, "f32"));
      return cast(matmul(centred(a, zero), centred(b, zeroPoints)), "i32");
    }
    if (value.kind !== "blockMatmul" || hasKernel(value)) return undefined;
    const { a } = value.inputs;
    return matmul(
      a,
      moveAxis(dequantised(value.inputs, value.bits, value.blockSize, entry(a.shape, -1)), 0, 1),
    );
  };
