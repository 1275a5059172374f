/* A gated pair, activation(x · G) × (x · U), as one product whose weights take G's and U's columns in turn. */
import { gates } from "@kernelpick/problem-key";
import { type Extent, entry, isSameShape, multiply } from "../extents.js";
import type { Pattern, Surroundings } from "../graph/rewrite.js";
import { make, type Product, type Value } from "../graph/value.js";
import { concat, narrow, reshape, unflatten } from "../graph/views.js";
import type { HasKernel } from "../kinds.js";
import { argumentsOf, eitherWay } from "./match.js";
import {
  agree,
  fitTogether,
  formOf,
  isProjection,
  rearranged,
  sharedRoles,
} from "./projections.js";

/** What a value is a reshaping of, if nothing else uses any of them. */
function sourceOf(value: Value, around: Surroundings): Value | undefined {
  if (!around.isPrivate(value)) return undefined;
  return value.kind === "reshape" ? sourceOf(value.inputs.x, around) : value;
}

/** A slice as a product of its own, if it takes half the columns of one. */
function halfOf({ inputs, shape, starts, axes }: Value<"slice">): Product | undefined {
  const [whole, width] = [inputs.x, entry(shape, -1)];
  const isHalf =
    isSameShape(whole.shape, shape.with(-1, multiply(2, width))) &&
    axes.every(
      ({ from, step }, axis) => from === axis && (step === 1 || axis === shape.length - 1),
    );
  if (!isHalf || !isProjection(whole)) return undefined;
  return rearranged(whole, [whole], width, (parts, axis) =>
    narrow(entry(parts, 0), axis, entry(starts, -1), width, entry(axes, -1).step),
  );
}

/** The products behind a pair's sums: two of their own, or the halves of one with no other use. */
function productsOf(sums: readonly Value[], around: Surroundings): (Product | undefined)[] {
  const [gate, up] = sums.map((each) => sourceOf(each, around));
  if (gate?.kind !== "slice" || up?.kind !== "slice") {
    return [gate, up].map((each) => (each && isProjection(each) ? each : undefined));
  }
  const whole = gate.inputs.x;
  return whole === up.inputs.x && around.users(whole).length === 2 ? [gate, up].map(halfOf) : [];
}

function interleaved(parts: readonly Value[], axis: number, width: Extent): Value {
  const pairs = concat(
    parts.map((part) => unflatten(part, axis, [width, 1])),
    axis + 1,
  );
  return reshape(pairs, pairs.shape.toSpliced(axis, 2, multiply(2, width)));
}

/** The gated pair's name, and the sums that pass through its activation. */
function gateIn(activated: Value): [name: keyof typeof gates, sums: Value] | undefined {
  for (const name of Object.keys(gates) as (keyof typeof gates)[]) {
    const [sums] = argumentsOf(activated, gates[name]);
    if (sums) return [name, sums];
  }
  return undefined;
}

/** Products of 8-bit integers have no gated epilogue. */
const arePair = (gate: Product, up: Product): boolean =>
  gate.kind !== "integerMatmul" &&
  formOf(gate) === formOf(up) &&
  agree(gate, up, sharedRoles) &&
  isSameShape(gate.shape, up.shape);

export const gatedPairs =
  (hasKernel: HasKernel, maxOperandBytes: number): Pattern =>
  (value, around) =>
    eitherWay(value, "mul", (activated, other) => {
      const [name, sums] = gateIn(activated) ?? [];
      if (!name || !sums || !around.isPrivate(activated)) return undefined;
      const [gate, up] = productsOf([sums, other], around);
      if (!gate || !up || !arePair(gate, up) || !fitTogether([gate, up], maxOperandBytes)) return;
      const width = entry(gate.shape, -1);
      const both = rearranged(gate, [gate, up], width, (parts, axis) =>
        interleaved(parts, axis, width),
      );
      const fused = make({ ...both, activation: { name } });
      return hasKernel(fused) ? reshape(fused, value.shape) : undefined;
    });
