import { entry, isSameShape } from "../extents.js";
import { apply, coordinate } from "../graph/formulas.js";
import type { Pattern } from "../graph/rewrite.js";
import { expand, reshape, unflatten } from "../graph/views.js";

/**
 * Joins two halves of a last axis by a formula, which then fuses with its neighbours. That makes
 * one step of a rotary embedding: x · cos + concat(−x₂, x₁) · sin.
 */
export const halves: Pattern = (value) => {
  if (value.kind !== "concat" || value.axis !== value.shape.length - 1) return undefined;
  const [first, second, third] = value.inputs;
  if (!first || !second || third || !isSameShape(first.shape, second.shape)) return undefined;
  const half = entry(first.shape, -1);
  const [a, b] = [unflatten(first, -1, [1, half]), unflatten(second, -1, [1, half])];
  const joined =
    first === second
      ? expand(a, a.shape.with(-2, 2))
      : apply("where", apply("eq", coordinate(2, 0, 2), 0), a, b);
  return reshape(joined, value.shape);
};
