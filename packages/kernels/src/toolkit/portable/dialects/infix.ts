/** What CUDA C++ and WGSL spell alike. */
import { code } from "../../../source-text.js";
import type { Native, Operator } from "../value.js";

/** An expression's text, and how tightly its outermost operator binds. */
export interface Printed {
  readonly text: string;
  readonly level: number;
}

/** WGSL gives `loose` operators no precedence, so their operands are always bracketed. */
export const level = { loose: 0, comparison: 1, sum: 2, product: 3, prefix: 4, atom: 5 } as const;

const symbols: Partial<Record<Operator | Native, readonly [symbol: string, level: number]>> = {
  add: ["+", level.sum],
  sub: ["-", level.sum],
  mul: ["*", level.product],
  div: ["/", level.product],
  eq: ["==", level.comparison],
  ne: ["!=", level.comparison],
  lt: ["<", level.comparison],
  le: ["<=", level.comparison],
  gt: [">", level.comparison],
  ge: [">=", level.comparison],
  and: ["&", level.loose],
  or: ["|", level.loose],
  xor: ["^", level.loose],
  shl: ["<<", level.loose],
  shr: [">>", level.loose],
  neg: ["-", level.prefix],
  not: ["!", level.prefix],
};

export function atom(text: string): Printed {
  return { text, level: text.startsWith("-") ? level.prefix : level.atom };
}

export function call(name: string, ...operands: readonly Printed[]): Printed {
  return atom(`${name}(${operands.map(({ text }) => text).join(", ")})`);
}

/** The text, in brackets unless it binds at least so tightly. */
export function bound(printed: Printed, least: number): string {
  return printed.level >= least ? printed.text : `(${printed.text})`;
}

/** An operator that has a symbol, or nothing for one that has not. */
export function symbolic(
  operator: Operator | Native,
  left: Printed,
  right?: Printed,
): Printed | undefined {
  const [symbol, own] = symbols[operator] ?? [];
  if (own === undefined) return undefined;
  if (!right) return { text: `${symbol}${bound(left, level.atom)}`, level: own };
  const tighter = own === level.loose ? level.prefix : own + 1;
  const onLeft = bound(left, own >= level.sum ? own : tighter);
  return { text: `${onLeft} ${symbol} ${bound(right, tighter)}`, level: own };
}

export function block(head: string, body: readonly string[]): string {
  return code`
    ${head} {
      ${body}
    }`;
}
