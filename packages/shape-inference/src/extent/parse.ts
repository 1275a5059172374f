import { attempt, ModelError } from "../errors.js";
import { add, multiply, negate, subtract } from "./arithmetic.js";
import { maximum, minimum } from "./comparison.js";
import { floorDivide } from "./division.js";
import { type Extent, symbol } from "./expression.js";

const longestText = 1000;
const tokenPattern = /\d+|[A-Za-z_]\w*|`(?:[^`]|``)+`|\/\/|\S/g;

type Operators = ReadonlyMap<string, (a: Extent, b: Extent) => Extent>;
const additive: Operators = new Map([
  ["+", add],
  ["-", subtract],
]);
const multiplicative: Operators = new Map([
  ["*", multiply],
  ["//", floorDivide],
]);

/** Reads whole numbers and symbols joined by `+`, `-`, `*`, `//`, `min`, `max` and parentheses. */
export function parseExtent(text: string): Extent {
  if (text.length > longestText) {
    throw new ModelError(`an expression may have at most ${longestText} characters`);
  }
  const tokens = (text.match(tokenPattern) ?? []).reverse();
  const fail = (token: string | undefined): never => {
    const problem = token === undefined ? "ends too soon" : `has an unexpected "${token}"`;
    throw new ModelError(`"${text}" ${problem}; use whole numbers, symbols, + - * // min and max`);
  };
  const accept = (token: string): boolean => tokens.at(-1) === token && tokens.pop() === token;
  const closed = (value: Extent): Extent => (accept(")") ? value : fail(tokens.pop()));

  function chain(operators: Operators, operand: () => Extent): Extent {
    let value = operand();
    for (;;) {
      const operator = operators.get(tokens.at(-1) ?? "");
      if (!operator) return value;
      tokens.pop();
      value = operator(value, operand());
    }
  }
  const expression = (): Extent => chain(additive, () => chain(multiplicative, factor));

  function factor(): Extent {
    if (accept("-")) return negate(factor());
    if (accept("(")) return closed(expression());
    const token = tokens.pop() ?? fail(undefined);
    if (/^\d/.test(token)) return Number(token);
    if (/^`./s.test(token)) return symbol(token.slice(1, -1).replaceAll("``", "`"));
    if (!/^\w/.test(token)) return fail(token);
    if (!((token === "min" || token === "max") && accept("("))) return symbol(token);
    const operands = [expression()];
    while (accept(",")) operands.push(expression());
    return closed(token === "min" ? minimum(...operands) : maximum(...operands));
  }

  const extent = attempt(expression);
  if (extent === undefined) throw new ModelError(`"${text}" divides by zero or is too large`);
  return tokens.length === 0 ? extent : fail(tokens.pop());
}
