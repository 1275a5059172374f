import type { DataType } from "../data-type.js";
import { add, multiply, product, subtract } from "../extent/arithmetic.js";
import { floorDivide } from "../extent/division.js";
import type { Extent } from "../extent/expression.js";
import type { NodeContext } from "../infer/node-context.js";
import type { Rules, ShapeRule } from "../rule.js";
import type { Shape } from "../tensor.js";
import type { ProductWork } from "../work.js";
import {
  entry,
  extentsFrom,
  forEach,
  inMicrosoftDomain,
  requireLength,
  shape2,
  shape4,
  shapeOfRankAtLeast,
} from "./common.js";
import { windowCoverage, windowPositions } from "./window.js";

interface Geometry {
  readonly batch: Extent;
  readonly channels: Extent;
  readonly image: Shape;
  /** The weights' first two extents. */
  readonly filters: readonly [Extent, Extent];
  readonly kernel: Shape;
  readonly groups: number;
}

const note = "the GEMM equivalent of a convolution";

/** Which of the image and the weights have their channels last. */
type Layout = "first" | "image" | "both";

function geometry(node: NodeContext, weightIndex: number, layout: Layout = "first"): Geometry {
  const rank = shapeOfRankAtLeast(node, node.input(0).shape ? 0 : weightIndex, 3).length;
  const [input, weights] = [node.shape(0, rank), node.shape(weightIndex, rank)];
  const spatial = (shape: Shape, isLast: boolean): Shape =>
    isLast ? shape.slice(1, -1) : shape.slice(2);
  const [imageLast, weightsLast] = [layout !== "first", layout === "both"];
  const stated = node.attributes.integers("kernel_shape", []);
  return {
    batch: entry(input, 0),
    channels: entry(input, imageLast ? -1 : 1),
    image: spatial(input, imageLast),
    filters: [entry(weights, 0), entry(weights, weightsLast ? -1 : 1)],
    kernel: spatial(weights, weightsLast).map((extent, axis) =>
      node.same(extent, stated[axis] ?? extent, "the weights and kernel_shape"),
    ),
    groups: node.attributes.positive("group", 1),
  };
}

function convolution(
  weightIndex: number,
  type: (node: NodeContext) => DataType | undefined,
  layoutOf: (node: NodeContext) => Layout = () => "first",
): ShapeRule {
  return {
    types: (node) => [type(node)],
    shapes(node) {
      const { batch, channels, image, filters, kernel, groups } = geometry(
        node,
        weightIndex,
        layoutOf(node),
      );
      const channelsLast = layoutOf(node) !== "first";
      node.same(channels, multiply(filters[1], groups), "the input's and the weights' channels");
      const positions = windowPositions(node, image, kernel);
      return [channelsLast ? [batch, ...positions, filters[0]] : [batch, filters[0], ...positions]];
    },
    work(node) {
      const { batch, image, filters, kernel, groups } = geometry(node, weightIndex, layoutOf(node));
      const work: ProductWork = {
        kind: "product",
        rows: product([batch, ...windowPositions(node, image, kernel)]),
        columns: floorDivide(filters[0], groups),
        depth: product([filters[1], ...kernel]),
        batch: groups,
        left: { dtype: node.type(0) },
        right: { dtype: node.type(weightIndex), transposed: true },
        resultType: type(node),
        note,
      };
      return [work];
    },
  };
}

const transposedConvolution: ShapeRule = {
  shapes(node) {
    const { batch, channels, image, filters, kernel, groups } = geometry(node, 1);
    node.same(channels, filters[0], "the input's and the weights' channels");
    const stated = node.attributes.integers("output_shape", []).slice(-image.length);
    const spatial = stated.length === image.length ? stated : windowCoverage(node, image, kernel);
    return [[batch, multiply(filters[1], groups), ...spatial]];
  },
  work(node) {
    const { batch, image, filters, kernel, groups } = geometry(node, 1);
    const work: ProductWork = {
      kind: "product",
      rows: product([batch, ...image]),
      columns: product([filters[1], ...kernel]),
      depth: floorDivide(filters[0], groups),
      batch: groups,
      left: { dtype: node.type(0) },
      right: { dtype: node.type(1) },
      note,
    };
    return [work];
  },
};

/** Its padding is an input, which is cut from what the windows cover. */
const dynamicallyPadded: ShapeRule = {
  ...transposedConvolution,
  needsValues: [2],
  shapes(node) {
    const [whole = []] = transposedConvolution.shapes(node);
    if (!node.has(2)) return [whole];
    const rank = whole.length - 2;
    const pads = requireLength(node, "the pads", extentsFrom(node, 2), 2 * rank);
    const cut = (extent: Extent, axis: number): Extent =>
      subtract(extent, add(entry(pads, axis), entry(pads, axis + rank)));
    return [[...whole.slice(0, 2), ...whole.slice(2).map(cut)]];
  },
};

/** A convolution along each word's characters, of which the greatest response is kept. */
const wordEmbedding: ShapeRule = {
  types: (node) => [node.type(1)],
  shapes: (node) => [[node.extent(0, 0), node.extent(1, 0)]],
  work(node) {
    const [words, characters] = shape2(node, 0);
    const [columns, , window, width] = shape4(node, 1);
    const rows = multiply(words, add(subtract(characters, window), 1));
    const [left, right] = [{ dtype: node.type(3) }, { dtype: node.type(1), transposed: true }];
    return [{ kind: "product", rows, columns, depth: multiply(window, width), left, right, note }];
  },
};

const inputType = (node: NodeContext): DataType | undefined => node.type(0) ?? node.type(1);
const plain = convolution(1, inputType);

export const convolutionRules: Rules = {
  Conv: plain,
  DeformConv: plain,
  ConvInteger: convolution(1, () => "INT32"),
  QLinearConv: convolution(3, (node) => node.type(7)),
  ConvTranspose: transposedConvolution,
  ...inMicrosoftDomain({
    FusedConv: plain,
    ...forEach(
      "NhwcConv NhwcFusedConv",
      convolution(1, inputType, () => "both"),
    ),
    QLinearConv: convolution(
      3,
      (node) => node.type(7),
      (node) => (node.attributes.flag("channels_last") ? "image" : "first"),
    ),
    ConvTransposeWithDynamicPads: dynamicallyPadded,
    WordConvEmbedding: wordEmbedding,
  }),
};
