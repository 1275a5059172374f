/* Steps that walk strided operands: formulas, copies and scatters. */
import { type FieldValue, operandNames } from "@kernelpick/problem-key";
import { UnsupportedError } from "../errors.js";
import {
  add,
  type Extent,
  entry,
  indices,
  memoryOrder,
  multiply,
  product,
  reordered,
} from "../extents.js";
import type { Operand, Step, Storage } from "../plan.js";
import { type Lazy, mergeAxes } from "./lazy.js";

export type Draft = Omit<Step, "label">;

export const mostAxes = 6;

export const whole = (storage: Storage): Operand => ({ storage, offset: 0 });

/** Orders the axes as the result lies in memory, and unrolls those that no kernel has room for. */
function walks(lazy: Lazy): Lazy[] {
  // A scatter's positions in its result are data, so it follows its first operand.
  const leaf = lazy.leaves.at(-1)?.chosen ? 0 : -1;
  const order = memoryOrder(lazy.axes.map(({ strides }) => entry(strides, leaf)));
  const axes = mergeAxes(reordered(lazy.axes, order));
  if (axes.length <= mostAxes) return [{ ...lazy, axes }];
  const shortest = Math.min(
    ...axes.map(({ extent }) => (typeof extent === "number" ? extent : Infinity)),
  );
  const unrolled = axes.find(({ extent }) => extent === shortest);
  if (!unrolled || shortest > 64) {
    throw new UnsupportedError(
      `a tensor has ${axes.length} long axes, and ${mostAxes} is the limit`,
    );
  }
  return indices(shortest).flatMap((position) =>
    walks({
      formula: lazy.formula,
      axes: axes.filter((axis) => axis !== unrolled),
      leaves: lazy.leaves.map((leaf, index) => ({
        ...leaf,
        offset: add(leaf.offset, multiply(position, entry(unrolled.strides, index))),
      })),
    }),
  );
}

/** The steps of an operation whose operands are the leaves, of which it writes the last. */
export function stridedSteps(
  op: string,
  lazy: Lazy,
  names: readonly string[],
  given: Readonly<Record<string, FieldValue>>,
): Draft[] {
  return walks(lazy).map(({ leaves, axes }) => {
    const fields: Record<string, FieldValue | Extent> = {
      ...given,
      rank: Math.max(axes.length, 1),
    };
    const operands: Record<string, Operand> = {};
    const innermostFirst = axes.toReversed();
    for (const [axis, { extent }] of innermostFirst.entries()) fields[`n${axis}`] = extent;
    for (const [index, { storage, offset, chosen }] of leaves.entries()) {
      const name = entry(names, index);
      if (storage) operands[name] = whole(storage);
      if (offset !== 0) fields[`${name}Offset`] = offset;
      if (chosen)
        Object.assign(fields, { [`${name}Count`]: chosen.count, [`${name}Step`]: chosen.step });
      for (const [axis, { strides }] of innermostFirst.entries())
        fields[`${name}${axis}`] = entry(strides, index);
    }
    const elements = product(axes.map((axis) => axis.extent));
    return { op, fields, operands, writes: names.slice(-1), elements };
  });
}

/** The steps that compute a formula into its last leaf. */
export function elementwiseSteps(lazy: Lazy): Draft[] {
  const names = [...operandNames.slice(0, lazy.leaves.length - 1), "y"];
  const types = lazy.leaves.map(({ storage }, leaf) => [
    `${names[leaf]}Type`,
    storage?.type ?? "index",
  ]);
  const formula = lazy.formula.replace(/\$(\d+)/g, (_, leaf: string) => entry(names, Number(leaf)));
  return stridedSteps("elementwise", lazy, names, { formula, ...Object.fromEntries(types) });
}

export const numberText = (value: number): string =>
  Number.isFinite(value) ? `${value}` : `${value}`.replace("Infinity", "inf").replace("NaN", "nan");
