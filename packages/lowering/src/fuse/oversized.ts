/* A weight that no operand can hold comes in parts, and what uses it works on each part in turn. */
import { type Extent, entry, indices, isSame, product, sum } from "../extents.js";
import { apply, minus, plus } from "../graph/formulas.js";
import { matmul } from "../graph/kernels.js";
import type { Pattern } from "../graph/rewrite.js";
import { make, mapInputs, type Value } from "../graph/value.js";
import { concat, inParts, narrow } from "../graph/views.js";

type Parted = Value<"concat">;

const isParted = (value: Value | undefined): value is Parted =>
  value?.kind === "concat" && value.isOversized === true;

/** Calls `change` with each part, and with a function that cuts any tensor to match it. */
function eachPart<Result>(
  { inputs, axis }: Parted,
  change: (part: Value, cut: (other: Value, along: number) => Value, start: Extent) => Result,
): Result[] {
  const lengths = inputs.map(({ shape }) => entry(shape, axis));
  return inputs.map((part, index) => {
    const start = sum(lengths.slice(0, index));
    return change(
      part,
      (other, along) => narrow(other, along, start, entry(lengths, index)),
      start,
    );
  });
}

/** Where the parted axis of a source lies in a view or a formula of it, if it stays whole. */
function axisIn(value: Value, { shape, axis }: Parted): number | undefined {
  if (value.kind === "transpose") return value.order.indexOf(axis);
  if (value.kind === "expand" || value.kind === "apply") return axis;
  if (value.kind !== "reshape") return undefined;
  return indices(value.shape.length).find(
    (at) =>
      value.shape[at] === shape[axis] &&
      isSame(product(value.shape.slice(0, at)), product(shape.slice(0, axis))),
  );
}

function lookupInParts(value: Value<"lookup">, table: Parted): Value {
  const given = value.inputs.index;
  const index = apply(
    "where",
    apply("lt", given, 0),
    plus(given, Number(table.shape.at(-1))),
    given,
  );
  const choices = eachPart(table, (part, _, start) => ({
    start: Number(start),
    chosen: make({ ...value, inputs: { table: part, index: minus(index, Number(start)) } }),
  }));
  return choices.reduce(
    (earlier, { start, chosen }) =>
      start === 0 ? chosen : apply("where", apply("lt", index, start), earlier, chosen),
    entry(choices, 0).chosen,
  );
}

function productInParts(
  value: Value<"matmul" | "blockMatmul">,
  weights: Parted,
): Value | undefined {
  const { a } = value.inputs;
  if (weights.shape.length !== 2) return undefined;
  if (value.kind === "blockMatmul") {
    const parts = eachPart(weights, (part, cut) => {
      const narrowed = mapInputs(value, (input) =>
        input === a ? a : input === weights ? part : cut(input, 0),
      );
      return make({ ...narrowed, shape: value.shape.with(-1, entry(part.shape, 0)) });
    });
    return concat(parts, -1);
  }
  if (weights.axis === 1)
    return concat(
      eachPart(weights, (part) => matmul(a, part, value.alpha)),
      -1,
    );
  return eachPart(weights, (part, cut) => matmul(cut(a, -1), part, value.alpha)).reduce((x, y) =>
    plus(x, y),
  );
}

export const oversizedWeights: Pattern = (value) => {
  if (value.kind === "lookup") {
    const { table } = value.inputs;
    return isParted(table) && table.axis === value.shape.length
      ? lookupInParts(value, table)
      : undefined;
  }
  if (value.kind === "matmul" || value.kind === "blockMatmul") {
    return isParted(value.inputs.b) ? productInParts(value, value.inputs.b) : undefined;
  }
  const source = Object.values(value.inputs).find(isParted);
  const axis = source && axisIn(value, source);
  if (!source || axis === undefined) return undefined;
  const parts = eachPart(source, (part, cut) => {
    const narrowed = mapInputs(value, (input) => (input === source ? part : cut(input, axis)));
    return make({ ...narrowed, shape: value.shape.with(axis, entry(part.shape, source.axis)) });
  });
  return inParts(parts, axis);
};
