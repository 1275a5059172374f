import { Fault, located } from "../errors.js";
import { memoize } from "../memoize.js";
import { folds, functions } from "./operators.js";
import {
  type BinarySyntax,
  comparisons,
  maxDepth,
  operandsOf,
  parseSyntax,
  type Syntax,
} from "./syntax.js";
import type { BinaryOperator, Expression, FunctionName } from "./tree.js";

const maxTerms = 20_000;
const keywords = new Set(["and", "or", "not", "in", "if", "else", "for"]);

type Convert = (syntax: Syntax) => Expression;

const parseOnce = memoize((text: string): Expression => {
  try {
    return toExpression(parseSyntax(text));
  } catch (error) {
    throw located(error, text);
  }
});

/**
 * Reads an expression in a subset of Python. The tree is shared between callers, so leave it as it
 * is.
 *
 * @param text - The expression.
 * @throws {@link ExpressionError} if the text is malformed or past a limit.
 * @example
 * ```js
 * import { parseExpression } from "@kernelpick/predicates";
 *
 * console.log(parseExpression("m * n").kind); // → binary
 * ```
 */
export function parseExpression(text: string): Expression {
  return parseOnce(text);
}

/** Keeps what the language allows of a syntax tree, and refuses the rest. */
export function toExpression(root: Syntax): Expression {
  let depth = 0;
  let terms = 0;
  const convert: Convert = (syntax) => {
    if (++depth > maxDepth) throw new Fault(`it nests more than ${maxDepth} deep`);
    // A chained comparison repeats its middle, so the text's length does not bound the tree's.
    if (++terms > maxTerms) throw new Fault(`it has more than ${maxTerms} terms`);
    const expression = convertNode(syntax, convert);
    depth--;
    return expression;
  };
  return convert(root);
}

function convertNode(syntax: Syntax, convert: Convert): Expression {
  switch (syntax.type) {
    case "Literal":
      if (syntax.value === Infinity) throw new Fault("a number is too large");
      return { kind: "literal", value: syntax.value };
    case "Identifier":
    case "MemberExpression":
      return { kind: "name", path: toPath(syntax) };
    case "Group":
      return convert(syntax.inner);
    case "UnaryExpression":
      return syntax.operator === "-"
        ? { kind: "unary", operator: "-", operand: convert(syntax.argument) }
        : binary("+", { kind: "literal", value: 0 }, convert(syntax.argument));
    case "CallExpression":
      return toCall(toPath(syntax.callee).join("."), syntax.arguments, convert);
    case "BinaryExpression":
      return toOperation(syntax, convert);
    case "ArrayExpression":
      throw new Fault('a list can only follow "in"');
    case "Blank":
      throw new Fault('put "not" and its operand in brackets');
  }
}

function toPath(syntax: Syntax): string[] {
  const path: string[] = [];
  let rest = syntax;
  while (rest.type === "MemberExpression" && !rest.computed && !rest.optional) {
    path.push(...toPath(rest.property));
    rest = rest.object;
  }
  if (rest.type !== "Identifier") throw new Fault("expected a name, such as m or device.name");
  if (keywords.has(rest.name)) throw new Fault(`"${rest.name}" lacks an operand`);
  return [rest.name, ...path.reverse()];
}

function toCall(name: string, written: readonly Syntax[], convert: Convert): Expression {
  if (Object.hasOwn(folds, name)) {
    const [first] = written;
    const operands =
      written.length === 1 && first?.type === "ArrayExpression" ? first.elements : written;
    if (operands.length < 2) throw new Fault(`${name} takes two numbers or more`);
    return { kind: "call", name: name as FunctionName, arguments: operands.map(convert) };
  }
  if (!Object.hasOwn(functions, name)) {
    const known = Object.keys({ ...folds, ...functions }).join(", ");
    throw new Fault(`unknown function "${name}"; there are ${known}`);
  }
  if (written.length !== 1) throw new Fault(`${name} takes one number`);
  return { kind: "call", name: name as FunctionName, arguments: written.map(convert) };
}

function toOperation(syntax: BinarySyntax, convert: Convert): Expression {
  const { operator, left, right } = syntax;
  if (comparisons.includes(operator)) return toComparison(syntax, convert);
  const earlier = operandsOf(left, operator);
  if (earlier && (operator === "not" || operator === "else")) {
    return convert({ ...earlier, right: { ...syntax, left: earlier.right } });
  }
  if (operator === "not") {
    if (left.type !== "Blank") throw new Fault('"not" is out of place');
    return { kind: "unary", operator, operand: convert(right) };
  }
  if (operator === "else") {
    const choice = operandsOf(left, "if");
    if (!choice) throw new Fault('"else" lacks its "if"');
    return {
      kind: "conditional",
      test: convert(choice.right),
      whenTrue: convert(choice.left),
      whenFalse: convert(right),
    };
  }
  if (operator === "if") throw new Fault('"if" lacks its "else"');
  if (operator === "for") throw new Fault('"for" is out of place');
  // jsep binds a sign tighter than a power, but -2 ** 2 is -4.
  if (operator === "**" && left.type === "UnaryExpression") {
    return convert({ ...left, argument: { ...syntax, left: left.argument } });
  }
  return binary(operator as BinaryOperator, convert(left), convert(right));
}

function toComparison(syntax: BinarySyntax, convert: Convert): Expression {
  const { operator, left, right } = syntax;
  if (left.type === "BinaryExpression" && comparisons.includes(left.operator)) {
    return binary("and", convert(left), convert({ ...syntax, left: left.right }));
  }
  if (operator === "not in") {
    return { kind: "unary", operator: "not", operand: convert({ ...syntax, operator: "in" }) };
  }
  if (operator !== "in") return binary(operator as BinaryOperator, convert(left), convert(right));
  return right.type === "ArrayExpression"
    ? { kind: "oneOf", item: convert(left), options: right.elements.map(convert) }
    : { kind: "includes", item: convert(left), path: toPath(right) };
}

function binary(operator: BinaryOperator, left: Expression, right: Expression): Expression {
  return { kind: "binary", operator, left, right };
}
