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

/** An extent's value for the given symbols; undefined if it needs another, or divides by zero. */
export function evaluateExtent(
  extent: Extent,
  symbols: Readonly<Record<string, number>>,
): number | undefined {
  const value = attempt(() =>
    substitute(extent, (name) => (Object.hasOwn(symbols, name) ? symbols[name] : undefined)),
  );
  return typeof value === "number" && Number.isFinite(value) ? value : undefined;
}

/** The names of the symbols in an extent, each once. */
export function symbolsOf(extent: Extent): string[] {
  const atoms = termsOf(extent).flatMap((term) => term.atoms);
  return [...new Set(atoms.flatMap((atom) => atom.name ?? atom.operands.flatMap(symbolsOf)))];
}
