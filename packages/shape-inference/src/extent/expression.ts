/*
 * An expression is a polynomial with integer coefficients over atoms. An atom is a symbol, or an
 * operation that polynomials are not closed under, such as floor division or a minimum. Terms are
 * kept in one order, so equal polynomials have equal text. Every atom and expression carries bounds
 * on its value, which settle most comparisons without any algebra.
 */
import { giveUp } from "../errors.js";
import { limits } from "../limits.js";

/** A size along one axis: a number, or an expression over symbols. */
export type Extent = number | Expression;

export interface Bounds {
  readonly low: number;
  readonly high: number;
}

export interface Atom extends Bounds {
  readonly kind: "symbol" | "floor" | "min" | "max" | "broadcast" | "quotient" | "real";
  readonly text: string;
  readonly operands: readonly Extent[];
  /** The same operation on other operands, simplified afresh. Absent from a symbol. */
  readonly rebuild?: (...operands: Extent[]) => Extent;
  /** A symbol's name, unquoted. */
  readonly name?: string;
  /** Whether the value may have a fraction. Such an atom is never part of a longer polynomial. */
  readonly fractional?: boolean;
}

export interface Term {
  readonly coefficient: number;
  /** Sorted by text, with a power written as repeats. */
  readonly atoms: readonly Atom[];
  /** The atoms' text. */
  readonly key: string;
}

export const unbounded: Bounds = { low: -Infinity, high: Infinity };

/** A simplified expression over symbols, each of which is a whole number that is not negative. */
export class Expression {
  /** @hidden */
  readonly terms: readonly Term[];
  /** @hidden */
  readonly constant: number;
  /** @hidden */
  readonly low: number;
  /** @hidden */
  readonly high: number;
  #text: string | undefined;

  /** @hidden */
  constructor(terms: readonly Term[], constant: number, bounds: Bounds) {
    this.terms = terms;
    this.constant = constant;
    this.low = bounds.low;
    this.high = bounds.high;
  }

  /** The expression as arithmetic, such as `floor((height + 1) / 2)`. */
  toString(): string {
    this.#text ??= formatPolynomial(this.terms, this.constant);
    return this.#text;
  }

  /** The same text, so that a shape serialises as `[2, "seq + 1"]`. */
  toJSON(): string {
    return this.toString();
  }
}

function formatPolynomial(terms: readonly Term[], constant: number): string {
  const added: string[] = [];
  let subtracted = "";
  for (const { coefficient, key } of terms) {
    const text = Math.abs(coefficient) === 1 ? key : `${Math.abs(coefficient)} * ${key}`;
    if (coefficient > 0) added.push(text);
    else subtracted += ` - ${text}`;
  }
  if (constant > 0) added.push(String(constant));
  if (constant < 0) subtracted += ` - ${-constant}`;
  return added.length > 0 ? added.join(" + ") + subtracted : `-${subtracted.slice(3)}`;
}

export const lowOf = (extent: Extent): number => (typeof extent === "number" ? extent : extent.low);

export const highOf = (extent: Extent): number =>
  typeof extent === "number" ? extent : extent.high;

export const boundsOf = (extent: Extent): Bounds =>
  typeof extent === "number" ? { low: extent, high: extent } : extent;

export function multiplyBounds(a: Bounds, b: Bounds): Bounds {
  // Zero times an absent bound is zero, not NaN.
  const corners = [
    a.low * b.low || 0,
    a.low * b.high || 0,
    a.high * b.low || 0,
    a.high * b.high || 0,
  ];
  return withoutRoundedBounds(Math.min(...corners), Math.max(...corners));
}

/** Past 2^53 a bound has been rounded, perhaps inwards, so it is relaxed. */
function withoutRoundedBounds(low: number, high: number): Bounds {
  const safe = Number.MAX_SAFE_INTEGER;
  return {
    low: low < -safe ? -Infinity : Math.min(low, safe),
    high: high > safe ? Infinity : Math.max(high, -safe),
  };
}

/** Builds from sorted, distinct terms. `known` holds bounds that the terms alone may not show. */
export function polynomial(terms: readonly Term[], constant: number, known = unbounded): Extent {
  if (terms.length === 0) return constant;
  if (terms.length > limits.expressionTerms || !Number.isSafeInteger(constant)) giveUp();
  let low = constant;
  let high = constant;
  for (const { coefficient, atoms } of terms) {
    if (!Number.isSafeInteger(coefficient)) giveUp();
    const bounds = atoms.reduce(multiplyBounds, boundsOf(coefficient));
    low += bounds.low;
    high += bounds.high;
  }
  const bounds = withoutRoundedBounds(Math.max(low, known.low), Math.min(high, known.high));
  return new Expression(terms, constant, bounds);
}

export const byText = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

export function makeTerm(coefficient: number, atoms: readonly Atom[]): Term {
  const sorted = atoms.toSorted((a, b) => byText(a.text, b.text));
  const key = sorted.map((atom) => atom.text).join(" * ");
  if (key.length > limits.expressionCharacters) giveUp();
  return { coefficient, atoms: sorted, key };
}

export function fromAtom(atom: Atom): Extent {
  return atom.low === atom.high ? atom.low : new Expression([makeTerm(1, [atom])], 0, atom);
}

/** The atom that an extent consists of, if it is nothing more. */
export function soleAtom(extent: Extent): Atom | undefined {
  if (typeof extent === "number" || extent.constant !== 0 || extent.terms.length !== 1) return;
  const [term] = extent.terms;
  return term?.coefficient === 1 && term.atoms.length === 1 ? term.atoms[0] : undefined;
}

/**
 * A named size. A name that is not an identifier prints in backquotes.
 *
 * @param name - The size's name.
 * @example
 * ```js
 * import { symbol } from "@kernelpick/shape-inference";
 *
 * console.log(String(symbol("batch"))); // → batch
 * ```
 */
export function symbol(name: string): Extent {
  const text = /^[A-Za-z_]\w*$/.test(name) ? name : `\`${name.replaceAll("`", "``")}\``;
  return fromAtom({ kind: "symbol", name, text, operands: [], low: 0, high: limits.symbol });
}

/** Whether two extents are the same number or the same simplified expression. */
export function isSame(a: Extent, b: Extent): boolean {
  return (
    a === b || (typeof a === "object" && typeof b === "object" && a.toString() === b.toString())
  );
}

export const isInteger = (extent: Extent): boolean =>
  typeof extent === "number" ? Number.isInteger(extent) : !soleAtom(extent)?.fractional;

/** The extent's text as an operand of `*` or `/`. */
export const operandText = (extent: Extent): string =>
  typeof extent === "number" || soleAtom(extent) ? `${extent}` : `(${extent})`;

/** The same extent, remembering a lower bound that its context guarantees. */
export function knownAtLeast(extent: Extent, low: number): Extent {
  if (typeof extent === "number" || extent.low >= low) return extent;
  return new Expression(extent.terms, extent.constant, { low, high: extent.high });
}
