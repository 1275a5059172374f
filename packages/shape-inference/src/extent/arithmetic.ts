import { giveUp } from "../errors.js";
import { limits } from "../limits.js";
import {
  boundsOf,
  byText,
  type Extent,
  highOf,
  lowOf,
  makeTerm,
  multiplyBounds,
  polynomial,
  type Term,
} from "./expression.js";

export const termsOf = (extent: Extent): readonly Term[] =>
  typeof extent === "number" ? [] : extent.terms;

export const constantOf = (extent: Extent): number =>
  typeof extent === "number" ? extent : extent.constant;

function collect(terms: Term[]): Term[] {
  const collected: Term[] = [];
  for (const term of terms.sort((a, b) => byText(a.key, b.key))) {
    const like = collected.at(-1)?.key === term.key ? collected.pop() : undefined;
    const coefficient = term.coefficient + (like?.coefficient ?? 0);
    if (coefficient !== 0) collected.push(like ? { ...term, coefficient } : term);
  }
  return collected;
}

const scaled = (terms: readonly Term[], factor: number): Term[] =>
  factor === 0 ? [] : terms.map((term) => ({ ...term, coefficient: term.coefficient * factor }));

/**
 * a + b.
 *
 * @param a - One term.
 * @param b - The other.
 * @example
 * ```js
 * import { add, symbol } from "@kernelpick/shape-inference";
 *
 * console.log(String(add(symbol("n"), 5))); // → n + 5
 * ```
 */
export function add(a: Extent, b: Extent): Extent {
  if (typeof a === "number" && typeof b === "number") return a + b;
  if (a === 0) return b;
  if (b === 0) return a;
  const bounds = { low: lowOf(a) + lowOf(b), high: highOf(a) + highOf(b) };
  return polynomial(collect([...termsOf(a), ...termsOf(b)]), constantOf(a) + constantOf(b), bounds);
}

/**
 * a · b.
 *
 * @param a - One factor.
 * @param b - The other.
 * @example
 * ```js
 * import { multiply, symbol } from "@kernelpick/shape-inference";
 *
 * console.log(String(multiply(symbol("n"), 3))); // → 3 * n
 * ```
 */
export function multiply(a: Extent, b: Extent): Extent {
  // Adding zero turns -0 into 0.
  if (typeof a === "number" && typeof b === "number") return a * b + 0;
  if (a === 1) return b;
  if (b === 1) return a;
  if (termsOf(a).length * termsOf(b).length > limits.expressionTerms) giveUp();
  const terms = [...scaled(termsOf(a), constantOf(b)), ...scaled(termsOf(b), constantOf(a))];
  for (const left of termsOf(a)) {
    for (const right of termsOf(b)) {
      terms.push(makeTerm(left.coefficient * right.coefficient, [...left.atoms, ...right.atoms]));
    }
  }
  const bounds = multiplyBounds(boundsOf(a), boundsOf(b));
  return polynomial(collect(terms), constantOf(a) * constantOf(b) + 0, bounds);
}

export const negate = (extent: Extent): Extent => multiply(extent, -1);

/**
 * a − b.
 *
 * @param a - The extent to subtract from.
 * @param b - The extent to take away.
 * @example
 * ```js
 * import { add, subtract, symbol } from "@kernelpick/shape-inference";
 *
 * console.log(subtract(add(symbol("n"), 5), symbol("n"))); // → 5
 * ```
 */
export const subtract = (a: Extent, b: Extent): Extent => add(a, negate(b));

export const sum = (extents: readonly Extent[]): Extent => extents.reduce(add, 0);

/**
 * The product of the extents, such as a shape's number of elements.
 *
 * @param extents - The factors.
 * @example
 * ```js
 * import { product, symbol } from "@kernelpick/shape-inference";
 *
 * console.log(String(product([symbol("batch"), 12, 64]))); // → 768 * batch
 * ```
 */
export const product = (extents: readonly Extent[]): Extent => extents.reduce(multiply, 1);
