/* Activations that exporters spell out. Each is a number, times x, times a gate of a polynomial in x. */
import type { TermFunction } from "@kernelpick/problem-key";
import { apply } from "../graph/formulas.js";
import type { Pattern } from "../graph/rewrite.js";
import type { Value } from "../graph/value.js";
import { isFloat } from "../tensor-type.js";
import { argumentsOf, eitherWay, numberIn, scaled } from "./match.js";

/** Coefficients, from the constant up. */
type Polynomial = readonly number[];

interface Form {
  readonly name: TermFunction;
  readonly coefficient: number;
  /** The argument of the gate, if the value is one. */
  readonly gate: (value: Value) => Value | undefined;
  readonly polynomial: Polynomial;
}

const onePlus =
  (name: string) =>
  (value: Value): Value | undefined =>
    eitherWay(value, "add", (a, b) => (numberIn(b) === 1 ? argumentsOf(a, name)[0] : undefined));

const clippedTo =
  (most: number) =>
  (value: Value): Value | undefined => {
    const [x, low, high] = argumentsOf(value, "clip");
    return numberIn(low) === 0 && numberIn(high) === most ? x : undefined;
  };

const slope = Math.sqrt(2 / Math.PI);

const forms: readonly Form[] = [
  { name: "gelu", coefficient: 0.5, gate: onePlus("erf"), polynomial: [0, Math.SQRT1_2] },
  {
    name: "geluTanh",
    coefficient: 0.5,
    gate: onePlus("tanh"),
    polynomial: [0, slope, 0, 0.044715 * slope],
  },
  {
    name: "silu",
    coefficient: 1,
    gate: (value) => argumentsOf(value, "sigmoid")[0],
    polynomial: [0, 1],
  },
  { name: "hardSwish", coefficient: 1, gate: clippedTo(1), polynomial: [0.5, 1 / 6] },
  { name: "hardSwish", coefficient: 1 / 6, gate: clippedTo(6), polynomial: [3, 1] },
];

function polynomialIn(x: Value, value: Value, depth = 6): Polynomial | undefined {
  if (value === x) return [0, 1];
  if (value.kind === "literal") return [value.value];
  if (value.kind !== "apply" || depth === 0 || !["add", "mul", "div"].includes(value.name)) return;
  const [a, b] = value.inputs.map((input) => polynomialIn(x, input, depth - 1));
  if (!a || !b) return undefined;
  if (value.name === "div") return b.length === 1 ? a.map((each) => each / (b[0] ?? 1)) : undefined;
  const length = value.name === "add" ? Math.max(a.length, b.length) : a.length + b.length - 1;
  return Array.from({ length }, (_, power) =>
    value.name === "add"
      ? (a[power] ?? 0) + (b[power] ?? 0)
      : a.reduce((total, each, at) => total + each * (b[power - at] ?? 0), 0),
  );
}

export const activations: Pattern = (value) => {
  if (!isFloat(value.type)) return undefined;
  const [outer, product] = scaled(value);
  // The model's constants are rounded to its type.
  const tolerance = value.type === "f32" ? 2e-6 : 2e-3;
  const isNear = (a: number, b = 0): boolean => Math.abs(a - b) <= tolerance * Math.abs(b);
  return eitherWay(product, "mul", (left, right) => {
    const [[first, x], [second, gated]] = [scaled(left), scaled(right)];
    const form = forms.find(({ coefficient, gate, polynomial }) => {
      const argument = isNear(outer * first * second, coefficient) ? gate(gated) : undefined;
      const found = argument && polynomialIn(x, argument);
      return (
        found?.length === polynomial.length &&
        found.every((each, power) => isNear(each, polynomial[power]))
      );
    });
    return form && apply(form.name, x);
  });
};
