// Predicates and properties become expressions, so that only expressions need printing.
import {
  type BinaryOperator,
  type Expression,
  operandsOf,
  type Predicate,
  parseExpression,
  type Value,
} from "@kernelpick/predicates";
import { describeProperty } from "@kernelpick/problem-key";
import type { Feature } from "../library.js";
import { SelectorError } from "../selector.js";

export function literal(value: Value): Expression {
  return { kind: "literal", value };
}

export function binary(left: Expression, operator: BinaryOperator, right: Expression): Expression {
  return { kind: "binary", operator, left, right };
}

function negate(operand: Expression): Expression {
  return operand.kind === "literal"
    ? literal(!operand.value)
    : { kind: "unary", operator: "not", operand };
}

/** Joins conditions as a balanced tree, so that a long list does not nest deeply. */
export function join(operator: "and" | "or", all: readonly Expression[]): Expression {
  const neutral = operator === "and";
  const operands = all.filter((one) => one.kind !== "literal" || Boolean(one.value) !== neutral);
  if (operands.some(({ kind }) => kind === "literal")) return literal(!neutral);
  if (operands.length < 2) return operands[0] ?? literal(neutral);
  const middle = operands.length >> 1;
  return binary(
    join(operator, operands.slice(0, middle)),
    operator,
    join(operator, operands.slice(middle)),
  );
}

/** Whether a problem has a field. */
export type HasField = (name: string) => boolean;

/** When an expression has a value: it reads no missing field, and stays within each operation's domain. */
function isDefined(expression: Expression, hasField: HasField): Expression {
  const defined = (part: Expression): Expression => isDefined(part, hasField);
  const unless = (skipped: Expression, part: Expression): Expression =>
    join("or", [skipped, defined(part)]);
  if (expression.kind === "name") {
    return literal(expression.path[0] === "device" || hasField(expression.path.join(".")));
  }
  if (expression.kind === "conditional") {
    const { test, whenTrue, whenFalse } = expression;
    return join("and", [defined(test), unless(negate(test), whenTrue), unless(test, whenFalse)]);
  }
  if (expression.kind === "binary" && /^(and|or)$/.test(expression.operator)) {
    const { left, operator, right } = expression;
    return join("and", [defined(left), unless(operator === "or" ? left : negate(left), right)]);
  }
  const operands = operandsOf(expression);
  const last = operands.at(-1);
  const operation =
    expression.kind === "binary"
      ? expression.operator
      : expression.kind === "call"
        ? expression.name
        : "";
  const bound = domains[operation];
  const inDomain =
    bound && last && (last.kind !== "literal" || !last.value)
      ? [binary(last, bound, literal(0))]
      : [];
  return join("and", [...operands.map(defined), ...inDomain]);
}

/** How an operation's last operand must compare with 0. */
const domains: Readonly<Record<string, BinaryOperator>> = {
  "/": "!=",
  "//": "!=",
  "%": "!=",
  log2: ">",
  sqrt: ">=",
};

function clauseOf(predicate: Extract<Predicate, { property: string }>): Expression {
  const item = parseExpression(predicate.property);
  switch (predicate.kind) {
    case "equal":
      return binary(item, "==", literal(predicate.value));
    case "oneOf":
      return { kind: "oneOf", item, options: predicate.values.map(literal) };
    case "inRange":
      return join(
        "and",
        [
          binary(item, ">=", literal(predicate.min ?? -Infinity)),
          binary(item, "<", literal(predicate.max ?? Infinity)),
        ].filter((_, at) => (at === 0 ? predicate.min : predicate.max) !== undefined),
      );
    case "multipleOf":
      return binary(binary(item, "%", literal(predicate.value)), "==", literal(0));
    case "includes":
      return item.kind === "name"
        ? { kind: "includes", item: literal(predicate.value), path: item.path }
        : literal(false);
  }
}

/** `max(a, b) < limit` as `a < limit and b < limit`, whose parts need not wait for each other. */
function spreadLimit(clause: Expression): Expression {
  if (clause.kind !== "binary" || clause.operator !== "<") return clause;
  const { left, right } = clause;
  if (left.kind !== "call" || left.name !== "max" || right.kind !== "literal") return clause;
  return join(
    "and",
    left.arguments.map((one) => binary(one, "<", right)),
  );
}

/** A clause about something that has no value does not hold. */
export function lowerPredicate(predicate: Predicate, hasField: HasField): Expression {
  const guarded = (clause: Expression): Expression =>
    join("and", [isDefined(clause, hasField), clause]);
  function clausesOf(clause: Expression): Expression {
    if (clause.kind === "unary" && clause.operator === "not")
      return negate(clausesOf(clause.operand));
    if (clause.kind !== "binary") return guarded(clause);
    const { operator, left, right } = clause;
    if (operator === "and" || operator === "or")
      return join(operator, [left, right].map(clausesOf));
    return operator === "!="
      ? negate(guarded(binary(left, "==", right)))
      : guarded(spreadLimit(clause));
  }
  switch (predicate.kind) {
    case "always":
    case "never":
      return literal(predicate.kind === "always");
    case "and":
    case "or":
      return join(
        predicate.kind,
        predicate.operands.map((one) => lowerPredicate(one, hasField)),
      );
    case "not":
      return negate(lowerPredicate(predicate.operand, hasField));
    case "satisfies":
      return clausesOf(parseExpression(predicate.expression));
    default:
      return guarded(clauseOf(predicate));
  }
}

export function lowerFeature(feature: Feature): Expression {
  if (typeof feature === "string") return parseExpression(feature);
  if (feature.kind === "field")
    return binary({ kind: "name", path: [feature.field] }, "+", literal(0));
  throw new SelectorError(
    `the property ${describeProperty(feature)} cannot be exported; write it as an expression`,
  );
}
