import { floorDivide } from "../extent/division.js";
import type { NodeContext } from "../infer/node-context.js";
import type { Rules, ShapeRule } from "../rule.js";
import type { Shape } from "../tensor.js";
import {
  axisAttribute,
  forEach,
  inMicrosoftDomain,
  likeInput,
  shape2,
  shape3,
  shapeOfRankAtLeast,
  typeOfInput,
} from "./common.js";
import { partialReadBytes } from "./slicing.js";

/** The shape of a mean taken over the axis and all after it. */
function statisticsShape(node: NodeContext): Shape {
  const shape = node.shape(0);
  const first = axisAttribute(node, shape.length, -1);
  return shape.map((extent, axis) => (axis < first ? extent : 1));
}

const layerNormalization = (typeSource: number): ShapeRule => ({
  types(node) {
    const stash = node.attributes.dataType("stash_type", "FLOAT");
    return [node.type(typeSource), stash, stash];
  },
  shapes: (node) => [node.shape(0), statisticsShape(node), statisticsShape(node)],
});

const skipLayerNormalization: ShapeRule = {
  types: (node) => [node.type(0), "FLOAT", "FLOAT"],
  shapes(node) {
    const shape = shapeOfRankAtLeast(node, 0, 1);
    return [shape, shape.with(-1, 1), shape.with(-1, 1), shape];
  },
};

const embedLayerNormalization: ShapeRule = {
  types: (node) => [node.type(2), "INT32", node.type(2)],
  shapes(node) {
    const [batch, length] = shape2(node, 0);
    const embedded = [batch, length, shape2(node, 2)[1]];
    return [embedded, [batch], embedded];
  },
  bytes: partialReadBytes,
};

export const normalizationRules: Rules = {
  ...forEach(
    "GroupNormalization InstanceNormalization LpNormalization LRN MeanVarianceNormalization",
    likeInput,
  ),
  BatchNormalization: {
    types: (node) => [node.type(0), node.type(3), node.type(3)],
    shapes: (node) => [0, 3, 3, 3, 3].map((index) => node.input(index).shape),
  },
  LayerNormalization: layerNormalization(0),
  RMSNormalization: { ...likeInput, ...typeOfInput(1) },
  // onnxruntime puts this one of its own in the default domain.
  SimplifiedLayerNormalization: layerNormalization(1),
  ...inMicrosoftDomain({
    ...forEach("SkipLayerNormalization SkipSimplifiedLayerNormalization", skipLayerNormalization),
    EmbedLayerNormalization: embedLayerNormalization,
    GroupNorm: likeInput,
    SkipGroupNorm: { shapes: (node) => [node.shape(0), node.shape(0)] },
    BiasSplitGelu: {
      shapes(node) {
        const [batch, length, width] = shape3(node, 0);
        return [[batch, length, floorDivide(width, 2)]];
      },
    },
  }),
};
