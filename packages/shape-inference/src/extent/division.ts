import { giveUp } from "../errors.js";
import { add, constantOf, multiply, negate, subtract, termsOf } from "./arithmetic.js";
import {
  type Bounds,
  byText,
  type Expression,
  type Extent,
  fromAtom,
  highOf,
  knownAtLeast,
  lowOf,
  makeTerm,
  operandText,
  polynomial,
  type Term,
  unbounded,
} from "./expression.js";

/**
 * floor(a / b).
 *
 * @param a - The dividend.
 * @param b - The divisor.
 * @example
 * ```js
 * import { floorDivide, multiply, symbol } from "@kernelpick/shape-inference";
 *
 * console.log(String(floorDivide(multiply(symbol("n"), 6), 2))); // → 3 * n
 * ```
 */
export function floorDivide(a: Extent, b: Extent): Extent {
  if (b === 0) giveUp();
  if (typeof b === "object") return exactQuotient(a, b) ?? floorAtom(a, b, quotientBounds(a, b));
  if (typeof a === "number") return Math.floor(a / b) + 0;
  if (b < 0) return floorDivide(negate(a), -b);
  return b === 1 ? a : knownAtLeast(divideByNumber(a, b), Math.floor(a.low / b));
}

export const ceilDivide = (a: Extent, b: Extent): Extent =>
  lowOf(b) >= 0 ? floorDivide(add(a, subtract(b, 1)), b) : negate(floorDivide(negate(a), b));

/** The remainder with the divisor's sign. */
export function modulo(a: Extent, b: Extent): Extent {
  const remainder = subtract(a, multiply(b, floorDivide(a, b)));
  return lowOf(b) >= 0 ? knownAtLeast(remainder, 0) : remainder;
}

function floorAtom(a: Extent, b: Extent, { low, high }: Bounds): Extent {
  const text = `floor(${operandText(a)} / ${operandText(b)})`;
  return fromAtom({ kind: "floor", text, operands: [a, b], rebuild: floorDivide, low, high });
}

const quotientBounds = (a: Extent, b: Extent): Bounds =>
  lowOf(a) >= 0 && lowOf(b) >= 0 ? { low: 0, high: highOf(a) } : unbounded;

const greatestCommonDivisor = (a: number, b: number): number =>
  b === 0 ? Math.abs(a) : greatestCommonDivisor(b, a % b);

const dividedTerms = (terms: readonly Term[], divisor: number): Term[] =>
  terms.map((term) => ({ ...term, coefficient: term.coefficient / divisor }));

/** Takes whole multiples of the divisor out of the floor, and reduces what stays inside. */
function divideByNumber({ terms, constant }: Expression, divisor: number): Extent {
  const multiples = terms.filter((term) => term.coefficient % divisor === 0);
  const others = terms.filter((term) => term.coefficient % divisor !== 0);
  const wholes = Math.floor(constant / divisor);
  const outside = polynomial(dividedTerms(multiples, divisor), wholes);
  if (others.length === 0) return outside;
  const common = others.map((term) => term.coefficient).reduce(greatestCommonDivisor, divisor);
  const remainder = Math.floor((constant - wholes * divisor) / common);
  const inside = polynomial(dividedTerms(others, common), remainder);
  return add(outside, flattenedFloor(inside, divisor / common));
}

/** floor((floor(x / a) + y) / b) is floor((x + a·y) / (a·b)), which keeps strided layers short. */
function flattenedFloor(numerator: Extent, divisor: number): Extent {
  for (const term of termsOf(numerator)) {
    const [atom] = term.atoms;
    if (term.coefficient !== 1 || term.atoms.length !== 1 || atom?.kind !== "floor") continue;
    const [x = 0, a] = atom.operands;
    if (typeof a !== "number" || !Number.isSafeInteger(a * divisor)) continue;
    const y = subtract(numerator, polynomial([term], 0));
    return floorDivide(add(x, multiply(a, y)), a * divisor);
  }
  const low = Math.floor(lowOf(numerator) / divisor);
  return floorAtom(numerator, divisor, { low, high: Math.floor(highOf(numerator) / divisor) });
}

/** The greatest term by degree, then by its atoms: an order that multiplication preserves. */
function leadingTerm(extent: Extent): Term {
  const compare = (a: Term, b: Term): number =>
    a.atoms.length - b.atoms.length ||
    (a.atoms.map((atom, index) => byText(b.atoms[index]?.text ?? "", atom.text)).find(Boolean) ??
      0);
  return termsOf(extent).reduce(
    (best, term) => (compare(term, best) > 0 ? term : best),
    makeTerm(constantOf(extent), []),
  );
}

function termQuotient(dividend: Term, divisor: Term): Extent | undefined {
  if (dividend.coefficient % divisor.coefficient !== 0) return undefined;
  const atoms = [...dividend.atoms];
  for (const { text } of divisor.atoms) {
    const index = atoms.findIndex((atom) => atom.text === text);
    if (index < 0) return undefined;
    atoms.splice(index, 1);
  }
  const coefficient = dividend.coefficient / divisor.coefficient;
  return atoms.length === 0 ? coefficient : polynomial([makeTerm(coefficient, atoms)], 0);
}

/** Long division of polynomials; undefined if it leaves a remainder. */
function exactQuotient(dividend: Extent, divisor: Expression): Extent | undefined {
  const lead = leadingTerm(divisor);
  let quotient: Extent = 0;
  for (let rest = dividend; rest !== 0; ) {
    const step = termQuotient(leadingTerm(rest), lead);
    if (step === undefined) return undefined;
    quotient = add(quotient, step);
    rest = subtract(rest, multiply(step, divisor));
  }
  return quotient;
}
