import type { FieldValue } from "@kernelpick/problem-key";
import { type Extent, evaluateExtent, symbolsOf } from "@kernelpick/shape-inference";
import type { Sizes, Step, StepFields } from "./plan.js";

/**
 * An extent's value. One that divides by a size of zero describes nothing, and counts as zero.
 *
 * @param extent - A number, or an expression over symbols.
 * @param sizes - A value for each symbol.
 * @example
 * ```js
 * import { sizeOf } from "@kernelpick/lowering";
 * import { multiply, symbol } from "@kernelpick/shape-inference";
 *
 * console.log(sizeOf(multiply(symbol("tokens"), 64), { tokens: 3 })); // → 192
 * ```
 */
export const sizeOf = (extent: Extent, sizes: Sizes): number =>
  typeof extent === "number" ? extent : (evaluateExtent(extent, sizes) ?? 0);

/**
 * A step's fields for given sizes, from which its problem is made.
 *
 * @param step - A step of a plan.
 * @param sizes - A value for each symbol that the step depends on.
 * @example
 * ```js
 * import { readFileSync } from "node:fs";
 * import { fieldsOf, lower } from "@kernelpick/lowering";
 * import { decodeModel } from "@kernelpick/shape-inference/onnx";
 *
 * const { first } = lower(decodeModel(readFileSync("relu.onnx")));
 * console.log(fieldsOf(first.plan.steps[0], { n: 8 }));
 * ```
 */
export function fieldsOf(
  { fields }: { readonly fields: StepFields },
  sizes: Sizes,
): Record<string, FieldValue | undefined> {
  const evaluated: Record<string, FieldValue | undefined> = {};
  for (const [name, value] of Object.entries(fields)) {
    evaluated[name] = typeof value === "object" ? sizeOf(value, sizes) : value;
  }
  return evaluated;
}

/**
 * The symbols that a step's problem and offsets depend on, each once.
 *
 * @param step - A step of a plan.
 * @example
 * ```js
 * import { readFileSync } from "node:fs";
 * import { lower, stepSymbols } from "@kernelpick/lowering";
 * import { decodeModel } from "@kernelpick/shape-inference/onnx";
 *
 * const { first } = lower(decodeModel(readFileSync("relu.onnx")));
 * console.log(stepSymbols(first.plan.steps[0])); // → [ 'n' ]
 * ```
 */
export function stepSymbols({ fields, operands, elements }: Step): string[] {
  const offsets = Object.values(operands).map((operand) => operand.offset);
  const expressions = [...Object.values(fields), ...offsets, elements].filter(
    (value) => typeof value === "object",
  );
  return [...new Set(expressions.flatMap(symbolsOf))];
}
