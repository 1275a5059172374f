/* Normalisations that exporters spell out, and what their kernel can take in. */
import { entry } from "../extents.js";
import { norm } from "../graph/kernels.js";
import type { Pattern } from "../graph/rewrite.js";
import { make, type Value } from "../graph/value.js";
import { moveAxis } from "../graph/views.js";
import { isFloat } from "../tensor-type.js";
import { argumentsOf, eitherWay, floatSource, numberIn, unexpanded, vectorAlong } from "./match.js";

/** What a value is the mean of, and along which axis. */
const meanOf = (value: Value): [Value, number] | undefined =>
  value.kind === "reduce" && value.reduction === "mean" && value.axes.length === 1
    ? [value.inputs.x, entry(value.axes, 0)]
    : undefined;

/** v, where the value is 1 / √v. */
function underReciprocalRoot(value: Value): Value | undefined {
  const [one, divisor] = argumentsOf(value, "div");
  const [base, exponent] = argumentsOf(value, "pow");
  const root = numberIn(one) === 1 ? divisor : argumentsOf(value, "reciprocal")[0];
  return (
    argumentsOf(root, "sqrt")[0] ??
    argumentsOf(value, "rsqrt")[0] ??
    (numberIn(exponent) === -0.5 ? base : undefined)
  );
}

/** deviation / √spread as a norm, if the spread is the deviation's mean square plus a number. */
function normOf(deviation: Value, spread: Value | undefined): Value | undefined {
  return eitherWay(spread, "add", (variance, small) => {
    const [[squares, axis] = [], epsilon] = [meanOf(variance), numberIn(small)];
    const [a, b] = argumentsOf(squares, "mul");
    if (a !== deviation || b !== deviation || axis === undefined || !epsilon || epsilon < 0) return;
    const [x, centre] = argumentsOf(deviation, "sub");
    const [averaged, along] = (centre && meanOf(unexpanded(centre))) ?? [];
    const isCentred = x !== undefined && averaged === x && along === axis;
    return moveAxis(
      norm(moveAxis(isCentred ? x : deviation, axis, -1), isCentred, epsilon),
      -1,
      axis,
    );
  });
}

export const speltOutNorms: Pattern = (value) => {
  if (!isFloat(value.type)) return undefined;
  const [dividend, divisor] = argumentsOf(value, "div");
  if (dividend && divisor) return normOf(dividend, argumentsOf(unexpanded(divisor), "sqrt")[0]);
  return eitherWay(value, "mul", (x, factor) => normOf(x, underReciprocalRoot(unexpanded(factor))));
};

/** The kernels compute in f32 anyway, so casts up to that and back are needless. */
export const widenedRows: Pattern = (value) => {
  const rows = floatSource(value);
  if (rows?.kind !== "norm" && rows?.kind !== "softmax") return undefined;
  const x = Object.keys(rows.inputs).length === 1 ? floatSource(rows.inputs.x) : undefined;
  return x?.type === value.type ? make({ ...rows, type: x.type, inputs: { x } }) : undefined;
};

export const normAffine: Pattern = (value, around) => {
  const absorb =
    (role: "scale" | "bias") =>
    (rows: Value, other: Value): Value | undefined => {
      if (rows.kind !== "norm" || rows.inputs.bias || rows.inputs[role] || !around.isPrivate(rows))
        return;
      const vector = vectorAlong(other, -1);
      return vector && make({ ...rows, inputs: { ...rows.inputs, [role]: vector } });
    };
  return eitherWay(value, "mul", absorb("scale")) ?? eitherWay(value, "add", absorb("bias"));
};
