import { Fault, located, quote } from "../errors.js";
import { memoize } from "../memoize.js";
import { folds, functions, isEqual, operators, toNumber } from "./operators.js";
import { parseExpression } from "./parse.js";
import { type Expression, isValue, type Scope, type Value } from "./tree.js";

export type Evaluator = (scope: Scope) => Value;

const compileText = memoize((text: string): Evaluator => compile(parseExpression(text)));

/**
 * The value of an expression such as `ceil(m / 64) * batch`. Each text is compiled once, to
 * closures.
 *
 * @param text - The expression.
 * @param scope - The values of the names that it uses.
 * @throws {@link ExpressionError} if it is malformed, uses an unknown name, or divides by zero.
 * @example
 * ```js
 * import { evaluateExpression } from "@kernelpick/predicates";
 *
 * console.log(evaluateExpression("ceil(m / 64) * batch", { m: 1000, batch: 2 })); // → 32
 * ```
 */
export function evaluateExpression(text: string, scope: Scope): Value {
  try {
    const value = compileText(text)(scope);
    // Python's integers have no negative zero.
    return value === 0 ? 0 : value;
  } catch (error) {
    throw located(error, text);
  }
}

/** What a dotted name holds, if anything. Only own properties count, so no prototype is reached. */
export function lookUp(scope: Scope, path: readonly string[]): unknown {
  let found: unknown = scope;
  for (const key of path) {
    if (typeof found !== "object" || found === null || !Object.hasOwn(found, key)) return undefined;
    found = (found as Record<string, unknown>)[key];
  }
  return found;
}

/** `clause` compiles the operands of `and`, `or` and the unary operators, and the `==` within `!=`. */
export function compile(
  expression: Expression,
  clause: (operand: Expression) => Evaluator = compile,
): Evaluator {
  switch (expression.kind) {
    case "literal": {
      const { value } = expression;
      return () => value;
    }
    case "name": {
      const { path } = expression;
      return (scope) => {
        const found = lookUp(scope, path);
        if (isValue(found)) return found;
        throw misnamed(path, found, "a number, text, true or false");
      };
    }
    case "unary": {
      const operand = clause(expression.operand);
      return expression.operator === "not"
        ? (scope) => !operand(scope)
        : (scope) => -toNumber(operand(scope));
    }
    case "binary": {
      const { operator } = expression;
      if (operator === "!=") {
        const equal = clause({ ...expression, operator: "==" });
        return (scope) => !equal(scope);
      }
      const part = operator === "and" || operator === "or" ? clause : compile;
      const left = part(expression.left);
      const right = part(expression.right);
      if (operator === "and") return (scope) => left(scope) && right(scope);
      if (operator === "or") return (scope) => left(scope) || right(scope);
      const operate = operators[operator];
      return (scope) => operate(left(scope), right(scope));
    }
    case "conditional": {
      const test = compile(expression.test);
      const whenTrue = compile(expression.whenTrue);
      const whenFalse = compile(expression.whenFalse);
      return (scope) => (test(scope) ? whenTrue(scope) : whenFalse(scope));
    }
    case "call":
      return compileCall(expression);
    case "oneOf": {
      const item = compile(expression.item);
      const options = expression.options.map((option) => compile(option));
      return (scope) => {
        const value = item(scope);
        return options.some((option) => isEqual(value, option(scope)));
      };
    }
    case "includes": {
      const item = compile(expression.item);
      const { path } = expression;
      return (scope) => {
        const value = item(scope);
        const list = lookUp(scope, path);
        if (Array.isArray(list)) return list.some((element) => isEqual(value, element));
        if (typeof list === "string" && typeof value === "string") return list.includes(value);
        throw misnamed(path, list, "a list");
      };
    }
  }
}

function compileCall({ name, arguments: written }: Expression & { kind: "call" }): Evaluator {
  const operands = written.map((operand) => compile(operand));
  if (name === "min" || name === "max") {
    const fold = folds[name];
    const start = fold();
    return (scope) => {
      let result = start;
      for (const operand of operands) result = fold(result, toNumber(operand(scope)));
      return result;
    };
  }
  const apply = functions[name];
  const operand = operands[0] as Evaluator;
  return (scope) => apply(toNumber(operand(scope)));
}

function misnamed(path: readonly string[], found: unknown, wanted: string): Fault {
  const name = path.join(".");
  return new Fault(
    found === undefined ? `unknown name "${name}"` : `${name} is ${quote(found)}, not ${wanted}`,
  );
}
