/** The formulas of `elementwise`, such as `gelu(add(a;b[c]))`. */
import { ProblemError, quoted } from "../problem-error.js";
import { type TensorType, tensorTypes } from "./tensor-type.js";

/**
 * The operands that a formula may name.
 * @internal
 */
export const operandNames = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"] as const;

/** One of a formula's operands. */
export type OperandName = (typeof operandNames)[number];

/** The functions, by how many arguments they take. Each type's name is also one, which casts. */
// biome-ignore format: a table
const functions = [
  [
    "neg", "abs", "sign", "floor", "ceil", "round", "sqrt", "rsqrt", "reciprocal",
    "exp", "log", "sin", "cos", "tan", "atan", "tanh", "erf", "sigmoid", "softplus",
    "relu", "gelu", "geluTanh", "silu", "mish", "hardSwish", "not", "isNan", "isInf",
  ],
  [
    "add", "sub", "mul", "div", "mod", "fmod", "pow", "min", "max", "elu",
    "eq", "lt", "le", "gt", "ge", "and", "or", "xor",
  ],
  ["clip", "where"],
] as const;

/** A function that a formula may call. */
export type TermFunction = (typeof functions)[number][number];

/** A parsed formula. Equal terms have equal `text`. */
export type Term = { readonly text: string } & (
  | { readonly kind: "number"; readonly value: number }
  | { readonly kind: "operand"; readonly name: OperandName; readonly index?: Term }
  | { readonly kind: "cast"; readonly type: TensorType; readonly operand: Term }
  | { readonly kind: "call"; readonly name: TermFunction; readonly operands: readonly Term[] }
);

const longestFormula = 8192;
const deepestFormula = 200;
const arities = new Map<string, number>([
  ...functions.flatMap((names, index) => names.map((name) => [name, index + 1] as const)),
  ...tensorTypes.map((type) => [type, 1] as const),
]);
const namedNumbers = new Map([
  ["inf", Number.POSITIVE_INFINITY],
  ["-inf", Number.NEGATIVE_INFINITY],
  ["nan", Number.NaN],
]);

/** A model asks about the same few formulas at every new size. */
const parsed = new Map<string, Term>();
const formulasKept = 1024;

/**
 * Reads a formula, or throws a `ProblemError` that says where it is wrong.
 * @internal
 */
export function parseTerm(formula: string): Term {
  let term = parsed.get(formula);
  if (!term) {
    term = parse(formula);
    if (parsed.size >= formulasKept) parsed.clear();
    parsed.set(formula, term);
  }
  return term;
}

function parse(formula: string): Term {
  const word = /[\w.+-]*/y;
  let at = 0;

  function refuse(reason: string): never {
    throw new ProblemError(`${reason} at character ${at + 1} of the formula ${quoted(formula)}`);
  }

  function skip(mark: string): boolean {
    const found = formula[at] === mark;
    if (found) at++;
    return found;
  }

  function term(depth: number): Term {
    if (depth > deepestFormula) refuse(`more than ${deepestFormula} levels`);
    const start = at;
    word.lastIndex = at;
    const name = word.exec(formula)?.[0] ?? "";
    const arity = arities.get(name);
    const operand = operandNames.find((known) => known === name);
    const isNumber = namedNumbers.has(name) || /^-?\d+(\.\d+)?(e[+-]?\d+)?$/.test(name);
    if (!arity && !operand && !isNumber) refuse("expected a number, an operand or a function");
    at += name.length;
    if (isNumber) return { kind: "number", value: namedNumbers.get(name) ?? +name, text: name };
    if (operand) {
      const index = skip("[") ? term(depth + 1) : undefined;
      if (index && !skip("]")) refuse('expected "]"');
      return { kind: "operand", name: operand, index, text: formula.slice(start, at) };
    }
    if (!skip("(")) refuse('expected "("');
    const operands: [Term, ...Term[]] = [term(depth + 1)];
    while (skip(";")) operands.push(term(depth + 1));
    if (operands.length !== arity) refuse(`expected ${arity} arguments for ${name}`);
    if (!skip(")")) refuse('expected ")"');
    const text = formula.slice(start, at);
    const type = tensorTypes.find((known) => known === name);
    if (type) return { kind: "cast", type, operand: operands[0], text };
    return { kind: "call", name: name as TermFunction, operands, text };
  }

  if (formula.length > longestFormula) refuse(`more than ${longestFormula} characters`);
  const whole = term(0);
  if (at < formula.length) refuse("expected the end");
  return whole;
}

/**
 * A term and all that it is made of, parts first, each once.
 * @internal
 */
export function subterms(term: Term, found: Map<string, Term> = new Map()): Map<string, Term> {
  if (found.has(term.text)) return found;
  if (term.kind === "call") for (const operand of term.operands) subterms(operand, found);
  else if (term.kind === "cast") subterms(term.operand, found);
  else if (term.kind === "operand" && term.index) subterms(term.index, found);
  return found.set(term.text, term);
}
