import type { DataType } from "../data-type.js";
import { choose, equal, maximum, minimum } from "../extent/comparison.js";
import { type Extent, isInteger } from "../extent/expression.js";
import type { NodeContext } from "../infer/node-context.js";
import type { Rules, ShapeRule } from "../rule.js";
import type { Shape } from "../tensor.js";
import { convert, elementAt, tabulate } from "../values.js";
import { forEach, ofType } from "./common.js";
import {
  arithmetic,
  type Binary,
  isEqual,
  isLess,
  isLessOrEqual,
  power,
  remainder,
  swapped,
} from "./scalar-arithmetic.js";

/** Before opset 7, a second operand is stretched over the first from an axis of its choosing. */
const usesLegacyBroadcast = (node: NodeContext): boolean => node.opset < 7;

function broadcastShape(node: NodeContext): Shape {
  let shape = node.shape(0);
  if (usesLegacyBroadcast(node)) return shape;
  for (let index = 1; index < node.inputs.length; index++) {
    shape = node.broadcast(shape, node.shape(index));
  }
  return shape;
}

const sharedType = (node: NodeContext): DataType | undefined => node.type(0) ?? node.type(1);

const broadcasting: ShapeRule = {
  types: (node) => [sharedType(node)],
  shapes: (node) => [broadcastShape(node)],
};

/** An operator whose values are followed, folding its inputs from the left. */
function followed(operation: Binary, resultType?: DataType): ShapeRule {
  return {
    ...broadcasting,
    ...(resultType && ofType(resultType)),
    values(node, shape) {
      if (usesLegacyBroadcast(node) || !node.inputs.every((input) => input?.values)) return;
      const dtype = node.type(0);
      const combine = (a: Extent | undefined, b: Extent | undefined): Extent | undefined => {
        const result = a === undefined || b === undefined ? undefined : operation(a, b, node);
        return result === undefined ? undefined : convert(result, resultType ?? dtype);
      };
      return tabulate(shape, (position) =>
        node.inputs.map((input) => input && elementAt(input, position)).reduce(combine),
      );
    },
  };
}

const where: ShapeRule = {
  ...broadcasting,
  types: (node) => [node.type(1) ?? node.type(2)],
  values: (node, shape) =>
    node.input(0).values &&
    tabulate(shape, (position) => {
      const [condition, a, b] = [0, 1, 2].map((index) => elementAt(node.input(index), position));
      if (typeof condition === "number") return condition ? a : b;
      if (condition === undefined || a === undefined || b === undefined) return undefined;
      return isInteger(a) && isInteger(b) ? choose(condition, a, b) : undefined;
    }),
};

export const broadcastingRules: Rules = {
  ...forEach("BitShift BitwiseAnd BitwiseOr BitwiseXor Mean StringConcat SwiGLU", broadcasting),
  ...forEach("Add Sum", followed(arithmetic("+"))),
  Sub: followed(arithmetic("-")),
  Mul: followed(arithmetic("*")),
  Div: followed(arithmetic("/")),
  Mod: followed((a, b, node) => remainder(a, b, node.attributes.flag("fmod"))),
  // The exponent's type says nothing of the result's.
  Pow: { ...followed(power), types: (node) => [node.type(0)] },
  ...forEach(
    "Min And",
    followed((a, b) => minimum(a, b)),
  ),
  ...forEach(
    "Max Or",
    followed((a, b) => maximum(a, b)),
  ),
  Xor: followed((a, b) => equal(equal(a, b), 0)),
  Equal: followed(isEqual, "BOOL"),
  Less: followed(isLess, "BOOL"),
  LessOrEqual: followed(isLessOrEqual, "BOOL"),
  Greater: followed(swapped(isLess), "BOOL"),
  GreaterOrEqual: followed(swapped(isLessOrEqual), "BOOL"),
  Where: where,
};
