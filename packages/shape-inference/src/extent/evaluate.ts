import { attempt } from "../errors.js";
import { add, multiply, termsOf } from "./arithmetic.js";
import { type Atom, type Extent, fromAtom } from "./expression.js";

/** Replaces the symbols that `lookUp` knows, and simplifies. */
export function substitute(extent: Extent, lookUp: (name: string) => Extent | undefined): Extent {
  if (typeof extent === "number") return extent;
  const replace = (atom: Atom): Extent =>
    atom.rebuild?.(...atom.operands.map((operand) => substitute(operand, lookUp))) ??
    lookUp(atom.name ?? "") ??
    fromAtom(atom);
  return extent.terms
    .map(({ coefficient, atoms }) => atoms.map(replace).reduce(multiply, coefficient))
    .reduce(add, extent.constant);
}

/** Plain arithmetic, as a session asks with every run. NaN unless all atoms are given symbols. */
function polynomialValue(extent: Extent, symbols: Readonly<Record<string, number>>): number {
  if (typeof extent === "number") return extent;
  let sum = extent.constant;
  for (const { coefficient, atoms } of extent.terms) {
    let term = coefficient;
    for (const { name } of atoms) {
      term *=
        name !== undefined && Object.hasOwn(symbols, name) ? Number(symbols[name]) : Number.NaN;
    }
    sum += Number.isSafeInteger(term) ? term : Number.NaN;
  }
  return sum;
}

/**
 * An extent's value for the given symbols; undefined if it needs another, or divides by zero.
 *
 * @param extent - A number, or an expression over symbols.
 * @param symbols - A value for each symbol.
 * @example
 * ```js
 * import { add, evaluateExtent, symbol } from "@kernelpick/shape-inference";
 *
 * console.log(evaluateExtent(add(symbol("past"), 1), { past: 99 })); // → 100
 * ```
 */
export function evaluateExtent(
  extent: Extent,
  symbols: Readonly<Record<string, number>>,
): number | undefined {
  const plain = polynomialValue(extent, symbols);
  if (Number.isSafeInteger(plain)) return plain;
  const value = attempt(() =>
    substitute(extent, (name) => (Object.hasOwn(symbols, name) ? symbols[name] : undefined)),
  );
  return typeof value === "number" && Number.isFinite(value) ? value : undefined;
}

/**
 * The names of the symbols in an extent, each once.
 *
 * @param extent - A number, or an expression over symbols.
 * @example
 * ```js
 * import { multiply, symbol, symbolsOf } from "@kernelpick/shape-inference";
 *
 * console.log(symbolsOf(multiply(symbol("n"), symbol("n")))); // → [ 'n' ]
 * ```
 */
export function symbolsOf(extent: Extent): string[] {
  const atoms = termsOf(extent).flatMap((term) => term.atoms);
  return [...new Set(atoms.flatMap((atom) => atom.name ?? atom.operands.flatMap(symbolsOf)))];
}
