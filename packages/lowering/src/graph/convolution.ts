import { type Extent, entry, floorDivide } from "../extents.js";
import type { Value } from "./value.js";
import { moveAxis, reshape, unflatten } from "./views.js";

/** A convolution's weights as [filters, channels of a group, ...kernel], even if it is transposed. */
export function byFilter({ inputs: { weights }, groups, transposed, shape }: Value<"conv">): Value {
  if (!transposed) return weights;
  const channels: Extent = floorDivide(entry(weights.shape, 0), groups);
  const swapped = moveAxis(unflatten(weights, 0, [groups, channels]), 1, 2);
  return reshape(swapped, [entry(shape, 1), channels, ...weights.shape.slice(2)]);
}
