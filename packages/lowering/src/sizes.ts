import type { FieldValue } from "@kernelpick/problem-key";
import { type Extent, evaluateExtent, symbolsOf } from "@kernelpick/shape-inference";
import type { Sizes, Step, StepFields } from "./plan.js";

/** An extent's value. One that divides by a size of zero describes nothing, and counts as zero. */
export const sizeOf = (extent: Extent, sizes: Sizes): number =>
  typeof extent === "number" ? extent : (evaluateExtent(extent, sizes) ?? 0);

/** A step's fields for given sizes, from which its problem is made. */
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

/** The symbols that a step's problem and offsets depend on, each once. */
export function stepSymbols({ fields, operands, elements }: Step): string[] {
  const offsets = Object.values(operands).map((operand) => operand.offset);
  const expressions = [...Object.values(fields), ...offsets, elements].filter(
    (value) => typeof value === "object",
  );
  return [...new Set(expressions.flatMap(symbolsOf))];
}
