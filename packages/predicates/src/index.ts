/**
 * Conditions that are plain JSON and explain their verdict, the expression language they are
 * written in, and parameter spaces pruned by such expressions.
 * @module
 */
export { ExpressionError, PredicateError, SpaceError } from "./errors.js";
export { evaluateExpression } from "./expression/evaluate.js";
export { parseExpression } from "./expression/parse.js";
export { namesIn, substitute } from "./expression/substitute.js";
export type { BinaryOperator, Expression, FunctionName, Scope, Value } from "./expression/tree.js";
export { operandsOf } from "./expression/tree.js";
export { evaluateList } from "./expression/value-list.js";
export { describePredicate } from "./predicate/describe.js";
export { explain, type Verdict } from "./predicate/explain.js";
export { holds } from "./predicate/holds.js";
export { parsePredicate } from "./predicate/parse.js";
export {
  always,
  and,
  equal,
  includes,
  inRange,
  multipleOf,
  never,
  not,
  oneOf,
  or,
  type Predicate,
  satisfies,
} from "./predicate/predicate.js";
export { buildSpace } from "./space/build.js";
export type { Point, Space, SpaceDefinition } from "./space/space.js";
