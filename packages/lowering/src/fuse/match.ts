/* Small questions about values that the patterns share. */
import { entry, isSame } from "../extents.js";
import { castSource, literal } from "../graph/formulas.js";
import type { Value } from "../graph/value.js";
import { reshape } from "../graph/views.js";
import { isFloat } from "../tensor-type.js";

/** The arguments of a function, or none if the value is anything else. */
export const argumentsOf = (value: Value | undefined, name: string): readonly Value[] =>
  value?.kind === "apply" && value.name === name ? value.inputs : [];

export const numberIn = (value: Value | undefined): number | undefined =>
  value?.kind === "literal" ? value.value : undefined;

/** Tries both orders of a commutative function's arguments. */
export function eitherWay<Found>(
  value: Value | undefined,
  name: string,
  match: (a: Value, b: Value) => Found | undefined,
): Found | undefined {
  const [a, b] = argumentsOf(value, name);
  return a && b && (match(a, b) ?? match(b, a));
}

/** A float as a number times the rest. */
export function scaled(value: Value): [coefficient: number, rest: Value] {
  const [dividend, divisor] = argumentsOf(value, "div");
  const found =
    dividend && divisor?.kind === "literal"
      ? ([1 / divisor.value, dividend] as const)
      : eitherWay(value, "mul", (a, b) =>
          b.kind === "literal" ? ([b.value, a] as const) : undefined,
        );
  if (!found || !isFloat(value.type)) return [1, value];
  const [coefficient, rest] = scaled(found[1]);
  return [coefficient * found[0], rest];
}

export const unexpanded = (value: Value): Value =>
  value.kind === "expand" ? value.inputs.x : value;

/** What a float is a cast of, if that is a float too. */
export function floatSource(value: Value): Value | undefined {
  const source = castSource(value);
  return source && isFloat(source.type) && isFloat(value.type) ? source : undefined;
}

/** The vector that a value broadcasts, if it changes along one axis alone. */
export function vectorAlong(value: Value, axis: number): Value | undefined {
  const length = entry(value.shape, axis);
  if (value.kind === "literal") return literal(value.value, value.type, [length]);
  const source = unexpanded(value);
  const isVector = source.shape.toSpliced(axis, 1).every((extent) => extent === 1);
  return isVector && isSame(entry(source.shape, axis), length)
    ? reshape(source, [length])
    : undefined;
}
