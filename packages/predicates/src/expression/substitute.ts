import { parseExpression } from "./parse.js";
import { pathsOf, type Value } from "./tree.js";

/**
 * The distinct names that an expression reads; of a dotted name, the first part.
 * @internal
 */
export function namesIn(expression: string): string[] {
  return [...new Set(pathsOf(parseExpression(expression)).map(([name = ""]) => name))];
}

/** Strings, numbers, calls and dotted names are matched whole, so that no part is mistaken for a name. */
const token = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[\w.]+(?:\s*\()?/g;

/**
 * An expression with some of its names replaced by their values.
 * @internal
 */
export function substitute(expression: string, values: Readonly<Record<string, Value>>): string {
  return expression.replace(token, (text) => {
    if (!Object.hasOwn(values, text)) return text;
    const literal = JSON.stringify(values[text]);
    return literal.startsWith("-") ? `(${literal})` : literal;
  });
}
