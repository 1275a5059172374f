import type { DataType } from "../data-type.js";
import { subtract } from "../extent/arithmetic.js";
import { absolute, clamp, maximum } from "../extent/comparison.js";
import { type Extent, isInteger } from "../extent/expression.js";
import { roundHalfToEven, toInteger } from "../extent/real.js";
import type { NodeContext } from "../infer/node-context.js";
import type { Rules, ShapeRule } from "../rule.js";
import { convert } from "../values.js";
import {
  forEach,
  inMicrosoftDomain,
  likeInput,
  ofType,
  typeFromAttribute,
  withoutFlops,
} from "./common.js";
import { arithmetic } from "./scalar-arithmetic.js";

type Unary = (value: Extent, node: NodeContext) => Extent | undefined;

/** An operator whose values are followed, element by element. */
function followed(
  operation: Unary,
  type = (node: NodeContext): DataType | undefined => node.type(0),
): ShapeRule {
  return {
    ...likeInput,
    types: (node) => [type(node)],
    values: (node) =>
      node.input(0).values?.map((value) => {
        const result = value === undefined ? undefined : operation(value, node);
        return result === undefined ? undefined : convert(result, type(node));
      }),
  };
}

/** For operations that are algebra on an integer expression. */
const exceptOnFractions =
  (operation: (value: Extent) => Extent): Unary =>
  (value) =>
    typeof value === "number" || isInteger(value) ? operation(value) : undefined;

function clip(value: Extent, node: NodeContext): Extent | undefined {
  const bound = (index: number, name: string, fallback: number): Extent | undefined =>
    node.has(index) ? node.input(index).values?.[0] : node.attributes.number(name, fallback);
  const [low, high] = [bound(1, "min", -Infinity), bound(2, "max", Infinity)];
  if (low === undefined || high === undefined) return undefined;
  return clamp(value, low, high);
}

const unchanged: Unary = (value) => value;

export const unaryRules: Rules = {
  ...forEach(
    `Acos Acosh Asin Asinh Atan Atanh BitwiseNot Celu Cos Cosh Elu Erf Exp Gelu HardSigmoid
     HardSwish Hardmax LeakyRelu Log LogSoftmax Mish PRelu Selu Shrink Sigmoid Sin Sinh Softmax
     Softplus Softsign Swish Tan Tanh ThresholdedRelu`,
    likeInput,
  ),
  ...forEach("IsInf IsNaN RegexFullMatch", { ...likeInput, ...ofType("BOOL") }),
  Abs: followed(exceptOnFractions(absolute)),
  Ceil: followed((value) => toInteger("ceil", value)),
  Clip: followed(clip),
  Floor: followed((value) => toInteger("floor", value)),
  Neg: followed((value, node) => arithmetic("*")(value, -1, node)),
  Not: followed((value) => subtract(1, value)),
  Reciprocal: followed((value, node) => arithmetic("/")(1, value, node)),
  Relu: followed((value) => maximum(value, 0)),
  Round: followed(
    exceptOnFractions((value) => (typeof value === "number" ? roundHalfToEven(value) : value)),
  ),
  Sign: followed(
    exceptOnFractions((value) =>
      typeof value === "number" ? Math.sign(value) : clamp(value, -1, 1),
    ),
  ),
  Sqrt: followed((value) => (typeof value === "number" ? Math.sqrt(value) : undefined)),
  Dropout: {
    types: (node) => [node.type(0), node.opset >= 10 ? "BOOL" : node.type(0)],
    shapes: (node) => [node.shape(0), node.shape(0)],
  },
  ...withoutFlops({
    BitCast: { ...likeInput, ...typeFromAttribute("to") },
    Cast: followed(unchanged, (node) => node.attributes.dataType("to")),
    CastLike: followed(unchanged, (node) => node.type(1)),
  }),
  ...inMicrosoftDomain(forEach("BiasAdd BiasGelu BiasSoftmax FastGelu Gelu QuickGelu", likeInput)),
};
