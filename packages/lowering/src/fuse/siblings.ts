/* Products of one input with several weights, such as Q, K and V, as one wider product. */
import { entry, sum } from "../extents.js";
import type { Pattern } from "../graph/rewrite.js";
import type { Product, Value } from "../graph/value.js";
import { concat, split } from "../graph/views.js";
import {
  agree,
  fitTogether,
  formOf,
  isProjection,
  rearranged,
  sharedRoles,
  weightRoles,
} from "./projections.js";

function joined(first: Product, siblings: readonly Product[]): Value[] {
  const widths = siblings.map(({ shape }) => entry(shape, -1));
  return split(rearranged(first, siblings, sum(widths), concat), -1, widths);
}

export function siblings(maxOperandBytes: number): Pattern {
  const made = new Map<Product, Value>();
  return (value, around) => {
    if (!isProjection(value)) return undefined;
    const alike = around
      .users(value.inputs.a)
      .filter(isProjection)
      .filter((each) => formOf(each) === formOf(value));
    // The users are as they were before this pass, so it is by its weights that a product is known.
    const [own, twin] = alike.filter((each) => agree(each, value, weightRoles));
    const all = own && !twin ? alike.filter((each) => agree(each, own, sharedRoles)) : [];
    if (!own || all.length < 2 || !fitTogether(all, maxOperandBytes)) return undefined;
    if (!made.has(own))
      for (const [at, part] of joined(value, all).entries()) made.set(entry(all, at), part);
    return made.get(own);
  };
}
