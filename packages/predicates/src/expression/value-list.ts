import { Fault, located } from "../errors.js";
import { compile } from "./evaluate.js";
import { toExpression } from "./parse.js";
import { type BinarySyntax, maxDepth, operandsOf, parseSyntax, type Syntax } from "./syntax.js";
import type { Value } from "./tree.js";

const maxValues = 100_000;
const maxSteps = 5_000_000;

/**
 * The values of a Python list such as `[1, 2] + list(range(32, 129, 32))` or
 * `[2**i for i in range(6) if i != 3]`.
 *
 * @param text - The list, as Python writes it.
 * @throws {@link ExpressionError} if it is malformed, or makes more than 100,000 values.
 * @example
 * ```js
 * import { evaluateList } from "@kernelpick/predicates";
 *
 * console.log(evaluateList("[2**i for i in range(4)]")); // → [ 1, 2, 4, 8 ]
 * ```
 */
export function evaluateList(text: string): Value[] {
  let made = 0;
  // Each value costs at most one pass over the text.
  const allowed = Math.min(maxValues, Math.max(text.length, Math.floor(maxSteps / text.length)));
  const reserve = (count: number): void => {
    made += count;
    if (made > allowed) throw new Fault(`it makes more than ${allowed} values`);
  };

  function list(syntax: Syntax, depth: number): Value[] {
    if (depth > maxDepth) throw new Fault(`it nests more than ${maxDepth} deep`);
    const inner = (part: Syntax): Value[] => list(part, depth + 1);
    if (syntax.type === "Group") return inner(syntax.inner);
    if (syntax.type === "BinaryExpression") {
      if (syntax.operator === "+") return inner(syntax.left).concat(inner(syntax.right));
      if (syntax.operator === "for") return comprehension(syntax, inner);
    }
    if (syntax.type === "ArrayExpression") {
      const [first, second] = syntax.elements;
      return first && !second && operandsOf(first, "for")
        ? inner(first)
        : syntax.elements.map(constant);
    }
    if (syntax.type === "CallExpression" && syntax.callee.type === "Identifier") {
      const [first, second] = syntax.arguments;
      if (syntax.callee.name === "list" && first && !second) return inner(first);
      if (syntax.callee.name === "range") return range(syntax.arguments.map(constant), reserve);
    }
    throw new Fault("expected a list, a range, a list comprehension, or a sum of these");
  }

  try {
    return list(parseSyntax(text), 0).map((value) => (value === 0 ? 0 : value));
  } catch (error) {
    throw located(error, text);
  }
}

function constant(syntax: Syntax): Value {
  return compile(toExpression(syntax))({});
}

function range(bounds: readonly Value[], reserve: (count: number) => void): number[] {
  const [start, stop, step = 1] = (bounds.length === 1 ? [0, ...bounds] : bounds).map(Number);
  const isWhole = bounds.every((bound) => Number.isInteger(bound));
  if (start === undefined || stop === undefined || bounds.length > 3 || !isWhole || step === 0) {
    throw new Fault("range takes one to three whole numbers, and its step cannot be 0");
  }
  const length = Math.max(0, Math.ceil((stop - start) / step));
  reserve(length);
  return Array.from({ length }, (_, index) => start + index * step);
}

/** `element for name in source if condition`, with or without the condition. */
function comprehension(
  { left: element, right }: BinarySyntax,
  list: (syntax: Syntax) => Value[],
): Value[] {
  const filter = operandsOf(right, "if");
  const loop = operandsOf(filter?.left ?? right, "in");
  if (loop?.left.type !== "Identifier") throw new Fault('expected one "for name in list"');
  const { name } = loop.left;
  const scopes = list(loop.right).map((value) => ({ [name]: value }));
  const kept = filter ? scopes.filter(compile(toExpression(filter.right))) : scopes;
  return kept.map(compile(toExpression(element)));
}
