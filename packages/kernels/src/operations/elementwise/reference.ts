/** A formula's meaning. Each term is computed in float64, and then rounded to its own type. */
import {
  type ElementwiseProblem,
  parseTerm,
  type Term,
  type TermFunction,
} from "@kernelpick/problem-key";
import { activate, erf } from "../../toolkit/activation.js";
import {
  castTo,
  type Inputs,
  isFloat,
  type Outcome,
  viewPositions,
} from "../../toolkit/portable/checks.js";
import { literalType } from "./functions.js";

/** A term's value at every position. */
interface Column {
  readonly values: Float64Array;
  readonly isFloat: boolean;
}

type Meaning = (a: number, b: number, c: number) => number | boolean;

const softplus = (x: number): number => Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x)));
const modulo = (a: number, b: number): number =>
  a % b !== 0 && a % b < 0 !== b < 0 ? (a % b) + b : a % b;

/** These give a float whatever they are given. */
const reals = {
  sqrt: Math.sqrt,
  rsqrt: (x) => 1 / Math.sqrt(x),
  reciprocal: (x) => 1 / x,
  exp: Math.exp,
  log: Math.log,
  sin: Math.sin,
  cos: Math.cos,
  tan: Math.tan,
  atan: Math.atan,
  tanh: Math.tanh,
  erf,
  sigmoid: (x) => 1 / (1 + Math.exp(-x)),
  softplus,
  gelu: (x) => activate("gelu", Math.max(x, -40)),
  geluTanh: (x) => activate("geluTanh", x),
  silu: (x) => activate("silu", x),
  mish: (x) => x * Math.tanh(softplus(x)),
  hardSwish: (x) => activate("hardSwish", x),
  elu: (x, alpha) => (x < 0 ? alpha * Math.expm1(x) : x),
} satisfies Partial<Record<TermFunction, Meaning>>;

const tests = {
  eq: (a, b) => a === b,
  lt: (a, b) => a < b,
  le: (a, b) => a <= b,
  gt: (a, b) => a > b,
  ge: (a, b) => a >= b,
  and: (a, b) => a !== 0 && b !== 0,
  or: (a, b) => a !== 0 || b !== 0,
  xor: (a, b) => (a !== 0) !== (b !== 0),
  not: (x) => x === 0,
  isNan: Number.isNaN,
  isInf: (x) => Math.abs(x) === Number.POSITIVE_INFINITY,
} satisfies Partial<Record<TermFunction, Meaning>>;

const meanings: Readonly<Record<TermFunction, Meaning>> = {
  ...reals,
  ...tests,
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  div: (a, b) => a / b,
  mod: modulo,
  fmod: (a, b) => a % b,
  // C's, which differs from JavaScript's for a base of ±1.
  pow: (a, b) => (a === 1 || (a === -1 && Math.abs(b) === Number.POSITIVE_INFINITY) ? 1 : a ** b),
  min: (a, b) => Math.min(a, b),
  max: (a, b) => Math.max(a, b),
  clip: (x, least, most) => Math.min(Math.max(x, least), most),
  neg: (x) => -x,
  abs: Math.abs,
  sign: Math.sign,
  floor: Math.floor,
  ceil: Math.ceil,
  round: (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x)),
  relu: (x) => Math.max(x, 0),
  where: (condition, ifTrue, ifFalse) => (condition !== 0 ? ifTrue : ifFalse),
};

/** Where an integer's meaning is not the float's, cut towards zero. */
const wholeMeanings: Partial<Record<TermFunction, Meaning>> = {
  div: (a, b) => a / (b || 1),
  mod: (a, b) => (b === 0 ? a : modulo(a, b)),
  fmod: (a, b) => (b === 0 ? a : a % b),
  pow: (a, b) => (a === 0 && b < 0 ? 0 : a ** b),
};

export function referenceElementwise(problem: ElementwiseProblem, inputs: Inputs): Outcome {
  const positions = viewPositions(problem, "y");
  const columns = new Map<string, Column>();
  const each = (isFloat: boolean, value: (at: number) => number): Column => {
    const round = isFloat ? Math.fround : (number: number): number => Math.trunc(number) || 0;
    return { isFloat, values: new Float64Array(positions.length).map((_, at) => round(value(at))) };
  };

  function evaluate(term: Term): Column {
    const column = columns.get(term.text) ?? compute(term);
    columns.set(term.text, column);
    return column;
  }

  function compute(term: Term): Column {
    if (term.kind === "number") return each(literalType(term.value) === "f32", () => term.value);
    if (term.kind === "cast") {
      const { values } = evaluate(term.operand);
      return each(isFloat(term.type), (at) => castTo(term.type, values[at] as number));
    }
    if (term.kind === "operand") {
      const { name } = term;
      const [type, count] = [problem[`${name}Type`], problem[`${name}Count`]];
      const [own, indices] = [viewPositions(problem, name), term.index && evaluate(term.index)];
      return each(type !== "index" && isFloat(type), (at) => {
        const index = Math.trunc(indices?.values[at] ?? 0);
        const steps = Math.max(0, Math.min(count - 1, index < 0 ? index + count : index));
        const position = (own[at] as number) + steps * problem[`${name}Step`];
        return type === "index" ? position : (inputs[name]?.[position] as number);
      });
    }
    const operands = term.operands.map(evaluate);
    const promoted = operands.slice(term.name === "where" ? 1 : 0).some((of) => of.isFloat);
    const meaning = (!promoted && wholeMeanings[term.name]) || meanings[term.name];
    const [a, b, c] = operands.map(({ values }) => values);
    return each(term.name in reals || (promoted && !(term.name in tests)), (at) =>
      Number(meaning(a?.[at] ?? 0, b?.[at] ?? 0, c?.[at] ?? 0)),
    );
  }

  const root = parseTerm(problem.formula);
  const tolerance = root.kind === "operand" ? undefined : { absolute: 4e-6, relative: 1e-5 };
  return { values: evaluate(root).values, positions: new Uint32Array(positions), tolerance };
}
