import { add, multiply, negate, subtract, termsOf } from "./arithmetic.js";
import {
  type Atom,
  byText,
  type Extent,
  fromAtom,
  highOf,
  isInteger,
  isSame,
  lowOf,
  polynomial,
  soleAtom,
  type Term,
} from "./expression.js";

/** How many atoms a proof may open up. Each one multiplies its cost. */
const proofDepth = 3;

const canOpen = ({ atoms: [atom, second] }: Term): boolean =>
  second === undefined &&
  (atom?.kind === "min" ||
    atom?.kind === "max" ||
    (atom?.kind === "floor" && typeof atom.operands[1] === "number"));

/** Whether the term can be bounded below only by trying every operand of its atom. */
const needsEveryOperand = ({ coefficient, atoms: [atom] }: Term): boolean =>
  atom?.kind === (coefficient > 0 ? "min" : "max");

function isNonNegative(extent: Extent, depth: number): boolean {
  if (lowOf(extent) >= 0) return true;
  if (highOf(extent) < 0 || depth === 0) return false;
  const candidates = termsOf(extent).filter(canOpen);
  const term = candidates.find(needsEveryOperand) ?? candidates[0];
  if (!term) return false;
  const { kind, operands } = term.atoms[0] as Atom;
  const rest = subtract(extent, polynomial([term], 0));
  const holdsWith = (operand: Extent, others = rest): boolean =>
    isNonNegative(add(others, multiply(term.coefficient, operand)), depth - 1);
  if (kind === "floor") {
    // x − d + 1 ≤ d · floor(x / d) ≤ x
    const [x, d] = operands as [Extent, number];
    return holdsWith(term.coefficient > 0 ? add(x, 1 - d) : x, add(multiply(rest, d), d - 1));
  }
  return needsEveryOperand(term)
    ? operands.every((operand) => holdsWith(operand))
    : operands.some((operand) => holdsWith(operand));
}

/** Whether a ≤ b for every value of the symbols. False means only that no proof was found. */
export function isAtMost(a: Extent, b: Extent): boolean {
  if (highOf(a) <= lowOf(b) || isSame(a, b)) return true;
  if (lowOf(a) > highOf(b) || !isInteger(a) || !isInteger(b)) return false;
  return isNonNegative(subtract(b, a), proofDepth);
}

/** Whether a and b differ for every value of the symbols, as far as their bounds show. */
export function isDifferent(a: Extent, b: Extent): boolean {
  if (highOf(a) < lowOf(b) || highOf(b) < lowOf(a)) return true;
  if (isSame(a, b)) return false;
  const difference = subtract(a, b);
  return lowOf(difference) > 0 || highOf(difference) < 0;
}

/** The operands of an associative operation, with nested uses of it opened up. */
export function flatten(kind: Atom["kind"], extents: readonly Extent[]): Extent[] {
  return extents.flatMap((extent) => {
    const atom = soleAtom(extent);
    return atom?.kind === kind ? atom.operands : [extent];
  });
}

/** Drops each operand that another makes redundant, and sorts the rest with numbers last. */
export function essential(
  operands: Extent[],
  absorbs: (kept: Extent, other: Extent) => boolean,
): Extent[] {
  let kept: Extent[] = [];
  for (const operand of operands) {
    if (kept.some((other) => absorbs(other, operand))) continue;
    kept = [...kept.filter((other) => !absorbs(operand, other)), operand];
  }
  const isNumber = (extent: Extent): number => Number(typeof extent === "number");
  return kept.sort((a, b) => isNumber(a) - isNumber(b) || byText(`${a}`, `${b}`));
}

function extreme(kind: "min" | "max", extents: readonly Extent[]): Extent {
  const pick = (values: number[]): number => values.reduce((a, b) => Math[kind](a, b));
  if (extents.every((extent) => typeof extent === "number")) return pick([...extents]);
  const operands = essential(flatten(kind, extents), (a, b) =>
    kind === "min" ? isAtMost(a, b) : isAtMost(b, a),
  );
  if (operands.length === 1) return operands[0] as Extent;
  return fromAtom({
    kind,
    text: `${kind}(${operands.join(", ")})`,
    operands,
    rebuild: kind === "min" ? minimum : maximum,
    low: pick(operands.map(lowOf)),
    high: pick(operands.map(highOf)),
    fractional: !operands.every(isInteger),
  });
}

/**
 * The least of one or more extents.
 *
 * @param extents - The extents to compare.
 * @example
 * ```js
 * import { evaluateExtent, minimum, symbol } from "@kernelpick/shape-inference";
 *
 * console.log(evaluateExtent(minimum(symbol("n"), 512), { n: 1000 })); // → 512
 * ```
 */
export const minimum = (...extents: Extent[]): Extent => extreme("min", extents);

/**
 * The greatest of one or more extents.
 *
 * @param extents - The extents to compare.
 * @example
 * ```js
 * import { evaluateExtent, maximum, symbol } from "@kernelpick/shape-inference";
 *
 * console.log(evaluateExtent(maximum(symbol("n"), 1), { n: 0 })); // → 1
 * ```
 */
export const maximum = (...extents: Extent[]): Extent => extreme("max", extents);

export const clamp = (extent: Extent, low: Extent, high: Extent): Extent =>
  minimum(maximum(extent, low), high);

export const absolute = (extent: Extent): Extent => maximum(extent, negate(extent));

// Truth is 1 or 0, so conditions on integers need no atoms of their own.

export function less(a: Extent, b: Extent): Extent {
  if (highOf(a) < lowOf(b)) return 1;
  return isAtMost(b, a) ? 0 : clamp(subtract(b, a), 0, 1);
}

export function equal(a: Extent, b: Extent): Extent {
  if (isSame(a, b)) return 1;
  return isDifferent(a, b) ? 0 : subtract(1, minimum(absolute(subtract(a, b)), 1));
}

export function choose(condition: Extent, whenTrue: Extent, whenFalse: Extent): Extent {
  if (typeof condition === "number") return condition ? whenTrue : whenFalse;
  return add(whenFalse, multiply(condition, subtract(whenTrue, whenFalse)));
}
