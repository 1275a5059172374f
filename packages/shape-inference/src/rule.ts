import type { DataType } from "./data-type.js";
import type { Extent } from "./extent/expression.js";
import type { NodeContext } from "./infer/node-context.js";
import type { Shape, Tensor, Values } from "./tensor.js";
import type { Work } from "./work.js";

/** What is known of one operator. */
export type Rule = ShapeRule | WholeRule;

/** Rules by operator name. */
export type Rules = Readonly<Record<string, Rule>>;

/** What either form of rule may say. */
export interface RuleBase {
  /** The positions of the inputs whose values, not just shapes, decide an output's shape. */
  readonly needsValues?: readonly number[];
  /** The products, transforms and selections that the node performs. */
  work?(node: NodeContext): readonly Work[];
  /** The default is the flops of its `work`, or else one for each element of its first output. */
  flops?(node: NodeContext, outputs: readonly Tensor[]): Extent;
  /** The default is the size of all inputs and outputs. */
  bytes?(node: NodeContext, outputs: readonly Tensor[]): Extent;
}

/** The usual form. Its steps are separate, so that an unknown shape does not lose the type. */
export interface ShapeRule extends RuleBase {
  /** Each output's type. Outputs past the end of the list take the first input's. */
  types?(node: NodeContext): readonly (DataType | undefined)[];
  /** Each output's shape. */
  shapes(node: NodeContext): readonly (Shape | undefined)[];
  /** One output's values. It is asked only for small outputs, whose shape is all numbers. */
  values?(node: NodeContext, shape: readonly number[], output: number): Values | undefined;
}

/** The form for operators that pass tensors on whole, or deal in sequences and subgraphs. */
export interface WholeRule extends RuleBase {
  /** Each output. */
  outputs(node: NodeContext): readonly Tensor[];
}
