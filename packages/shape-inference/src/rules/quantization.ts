import type { Rules, ShapeRule } from "../rule.js";
import { forEach, inMicrosoftDomain, likeInput } from "./common.js";
import { joinedShape } from "./joining.js";

const linear: Rules = {
  QuantizeLinear: {
    ...likeInput,
    types: (node) => [
      node.attributes.dataType("output_dtype", node.has(2) ? node.type(2) : "UINT8"),
    ],
  },
  DequantizeLinear: {
    ...likeInput,
    types: (node) => [node.attributes.dataType("output_dtype", node.type(1))],
  },
};

/** Its inputs are the result's scale and zero point, then each part with its own. */
const quantizedConcat: ShapeRule = {
  types: (node) => [node.type(1)],
  shapes(node) {
    const parts = node.inputs.filter((_, index) => index % 3 === 2).map((part) => part?.shape);
    return [joinedShape(node, parts, node.attributes.integer("axis"))];
  },
};

export const quantizationRules: Rules = {
  ...linear,
  DynamicQuantizeLinear: {
    types: () => ["UINT8", "FLOAT", "UINT8"],
    shapes: (node) => [node.input(0).shape, [], []],
  },
  ...inMicrosoftDomain({
    ...linear,
    ...forEach("QLinearLeakyRelu QLinearSigmoid QLinearSoftmax", likeInput),
    ...forEach("QLinearAdd QLinearMul", {
      shapes: (node) => [node.broadcast(node.shape(0), node.shape(3))],
    }),
    QLinearConcat: quantizedConcat,
  }),
};
