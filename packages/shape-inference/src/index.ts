/**
 * Symbolic shape inference over a plain graph, with a rule for each ONNX operator.
 * @module
 */
export type { DataType } from "./data-type.js";
export { ModelError, ShapeError } from "./errors.js";
export { add, multiply, product, subtract } from "./extent/arithmetic.js";
export { maximum, minimum } from "./extent/comparison.js";
export { floorDivide } from "./extent/division.js";
export { evaluateExtent, symbolsOf } from "./extent/evaluate.js";
export { type Expression, type Extent, symbol } from "./extent/expression.js";
export type {
  Attribute,
  Attributes,
  Declaration,
  DeclaredType,
  Graph,
  GraphNode,
  LocalFunction,
  Model,
} from "./graph.js";
export type { AttributeReader } from "./infer/attribute-reader.js";
export { type Inference, type InferenceOptions, inferShapes } from "./infer/infer-shapes.js";
export type { InferredNode } from "./infer/inferred-node.js";
export type { NodeContext } from "./infer/node-context.js";
export { bindSymbols, modelSymbols } from "./infer/symbols.js";
export type { Rule, RuleBase, Rules, ShapeRule, WholeRule } from "./rule.js";
export type { Pattern, Sequence, Shape, StoredData, Tensor, Values } from "./tensor.js";
export type { FourierWork, Operand, ProductWork, SelectionWork, Work } from "./work.js";
