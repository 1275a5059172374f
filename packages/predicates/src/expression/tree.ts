/** What an expression evaluates to, and what a parameter may be set to. */
export type Value = number | string | boolean;

/** The names that an expression may use. Dotted names read nested records. */
export type Scope = object;

/** An operator with Python's meaning: `//` and `%` round down, `and` and `or` give an operand. */
export type BinaryOperator =
  | "or"
  | "and"
  | "=="
  | "!="
  | "<"
  | "<="
  | ">"
  | ">="
  | "|"
  | "^"
  | "&"
  | "<<"
  | ">>"
  | "+"
  | "-"
  | "*"
  | "/"
  | "//"
  | "%"
  | "**";

/** The functions that an expression may call. */
export type FunctionName = "min" | "max" | "abs" | "ceil" | "floor" | "log2" | "sqrt";

/**
 * An expression as JSON. Shorthands are spelt out: `a < b < c` is `a < b and b < c`, and
 * `a not in b` is `not (a in b)`. `oneOf` is `in` with a written list, `includes` with a named one.
 */
export type Expression =
  | { readonly kind: "literal"; readonly value: Value }
  | { readonly kind: "name"; readonly path: readonly string[] }
  | { readonly kind: "unary"; readonly operator: "-" | "not"; readonly operand: Expression }
  | {
      readonly kind: "binary";
      readonly operator: BinaryOperator;
      readonly left: Expression;
      readonly right: Expression;
    }
  | {
      readonly kind: "conditional";
      readonly test: Expression;
      readonly whenTrue: Expression;
      readonly whenFalse: Expression;
    }
  | {
      readonly kind: "call";
      readonly name: FunctionName;
      readonly arguments: readonly Expression[];
    }
  | { readonly kind: "oneOf"; readonly item: Expression; readonly options: readonly Expression[] }
  | { readonly kind: "includes"; readonly item: Expression; readonly path: readonly string[] };

export function isValue(value: unknown): value is Value {
  return typeof value === "number" || typeof value === "string" || typeof value === "boolean";
}

/**
 * The expressions that one is directly made of.
 *
 * @param expression - A tree from {@link parseExpression}.
 * @example
 * ```js
 * import { operandsOf, parseExpression } from "@kernelpick/predicates";
 *
 * console.log(operandsOf(parseExpression("min(m, n, 64)")).length); // → 3
 * ```
 */
export function operandsOf(expression: Expression): readonly Expression[] {
  switch (expression.kind) {
    case "literal":
    case "name":
      return [];
    case "unary":
      return [expression.operand];
    case "binary":
      return [expression.left, expression.right];
    case "conditional":
      return [expression.test, expression.whenTrue, expression.whenFalse];
    case "call":
      return expression.arguments;
    case "oneOf":
      return [expression.item, ...expression.options];
    case "includes":
      return [expression.item];
  }
}

/** Every name that an expression reads, split at its dots, with repeats. */
export function pathsOf(expression: Expression): (readonly string[])[] {
  const below = operandsOf(expression).flatMap(pathsOf);
  return "path" in expression ? [...below, expression.path] : below;
}
