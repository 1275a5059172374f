/* onnxruntime's products with packed weights, alone, fused with their neighbours, or as experts. */
import { giveUp } from "../errors.js";
import { multiply, product } from "../extent/arithmetic.js";
import { minimum } from "../extent/comparison.js";
import { ceilDivide } from "../extent/division.js";
import type { Extent } from "../extent/expression.js";
import type { NodeContext } from "../infer/node-context.js";
import type { Rules, ShapeRule } from "../rule.js";
import type { Operand, ProductWork } from "../work.js";
import { entry, inMicrosoftDomain, shape3, shapeOfRankAtLeast } from "./common.js";

const tokens = (node: NodeContext): Extent => product(shapeOfRankAtLeast(node, 0, 1).slice(0, -1));

const withWidth = (node: NodeContext, width: Extent): Extent[] => [
  ...node.shape(0).slice(0, -1),
  width,
];

function blocksOf(node: NodeContext, prefix = ""): Operand["blocks"] {
  const { attributes } = node;
  const [bits, size] = [
    attributes.positive(`${prefix}bits`, 4),
    attributes.positive(`${prefix}block_size`),
  ];
  return { bits, size, zeroPoints: false };
}

/** Every token times weights that are stored with their depth innermost. */
function projection(
  node: NodeContext,
  [columns, depth]: readonly [Extent, Extent],
  blocks: Operand["blocks"],
  bias = false,
): ProductWork {
  const dtype = node.type(0);
  const right = { dtype, transposed: true, blocks };
  return { kind: "product", rows: tokens(node), columns, depth, left: { dtype }, right, bias };
}

/** Projections of one input, each as the attribute that gives its width and the input of its bias. */
function projections(node: NodeContext, parts: readonly [string, number][]): ProductWork[] {
  const depth = node.attributes.integer("K");
  return parts.map(([width, bias]) =>
    projection(node, [node.attributes.integer(width), depth], blocksOf(node), node.has(bias)),
  );
}

const gatedProjection: ShapeRule = {
  shapes: (node) => [withWidth(node, node.attributes.integer("N")), node.shape(0)],
  work: (node) =>
    projections(node, [
      ["N", 5],
      ["N", 8],
    ]),
};

const headProjections: ShapeRule = {
  shapes: (node) => [
    ...["Nq", "Nkv", "Nkv"].map((width) => withWidth(node, node.attributes.integer(width))),
    node.shape(0),
  ],
  work: (node) =>
    projections(node, [
      ["Nq", 5],
      ["Nkv", 8],
      ["Nkv", 11],
    ]),
};

const adaptedProjection: ShapeRule = {
  shapes: (node) => [withWidth(node, node.attributes.integer("N"))],
  work(node) {
    const [columns, depth] = [node.attributes.integer("N"), node.attributes.integer("K")];
    const [rank, blocks] = [node.extent(3, 0), blocksOf(node, "lora_")];
    return [
      projection(node, [columns, depth], blocksOf(node)),
      projection(node, [rank, depth], blocks),
      projection(node, [columns, rank], blocks),
    ];
  },
};

/** Weights in a format that no problem has. Their arithmetic is counted all the same. */
function opaqueProjection(note: string, columns: (node: NodeContext) => Extent): ShapeRule {
  return {
    shapes: (node) => [withWidth(node, columns(node))],
    work: (node) => [
      { ...projection(node, [columns(node), node.extent(0, -1)], undefined), opaque: true, note },
    ],
  };
}

/** The data decides which experts run, so the tokens are taken to be spread evenly over them. */
function mixtureOfExperts(weightIndices: readonly number[], isQuantised: boolean): ShapeRule {
  return {
    shapes: (node) => [node.shape(0)],
    work(node) {
      const [first, second, third] = weightIndices as [number, number, number];
      const { attributes } = node;
      const hidden = node.extent(0, -1);
      const [experts, stated, depth] = shape3(node, first);
      // Older files hold [experts, hidden, inner], and later ones [experts, inner, hidden].
      const isInnerFirst = entry(shape3(node, second), 1) === hidden;
      if (isQuantised && !isInnerFirst) giveUp();
      const bits = attributes.positive("expert_weight_bits", 4);
      const widened = isInnerFirst ? stated : depth;
      const packed = entry(shape3(node, second), isInnerFirst ? 2 : 1);
      const inner = isQuantised ? ceilDivide(multiply(packed, 8), bits) : packed;
      const routed = multiply(tokens(node), attributes.positive("k", 1));
      const size = attributes.integer("block_size", 0);
      const isPlain = size > 0 && attributes.string("quant_type", "int") === "int";
      const layer = (shape: [Extent, Extent], bias: number): ProductWork => ({
        ...projection(node, shape, undefined, node.has(bias)),
        rows: ceilDivide(routed, experts),
        repeats: minimum(routed, experts),
        right: {
          dtype: node.type(0),
          transposed: isInnerFirst,
          ...(isQuantised && { blocks: { bits, size, zeroPoints: node.has(11) } }),
        },
        note: "one expert's product, with the tokens spread evenly",
        ...(isQuantised && !isPlain && { opaque: true, note: "experts with these scales" }),
      });
      const biasOf = (index: number): number => index + (isQuantised ? 2 : 1);
      return [
        layer([widened, hidden], biasOf(first)),
        ...(node.has(third) ? [layer([inner, hidden], biasOf(third))] : []),
        layer([hidden, inner], biasOf(second)),
      ];
    },
  };
}

const packedExperts: ShapeRule = {
  shapes: (node) => [node.shape(0)],
  work: (node) =>
    [2, 3, 4]
      .filter((index) => node.has(index))
      .map((index) => ({
        ...projection(
          node,
          [node.extent(index, 1), node.extent(index === 4 ? 2 : 4, 1)],
          undefined,
        ),
        rows: multiply(tokens(node), node.attributes.positive("k", 1)),
        opaque: true,
        note: "these packed weights",
      })),
};

const firstExtentOfWeights = (node: NodeContext): Extent => node.extent(1, 0);

export const packedProductRules: Rules = inMicrosoftDomain({
  MatMulNBitsMlp: gatedProjection,
  MatMulNBitsQkv: headProjections,
  MatMulNBitsQLoRA: adaptedProjection,
  MatMulBlockQuantizedFp4Weight: opaqueProjection("FP4 weights", firstExtentOfWeights),
  MatMulBlockQuantizedFp8Weight: opaqueProjection("FP8 weights in blocks", firstExtentOfWeights),
  MatMulPacked: opaqueProjection("these packed weights", (node) => node.attributes.integer("N")),
  MatMulFpQ4: {
    ...opaqueProjection("weights in one blob", (node) => node.values(2).at(-1) ?? node.fresh()),
    needsValues: [2],
  },
  MoE: mixtureOfExperts([2, 4, 6], false),
  MoEPacked: packedExperts,
  QMoE: mixtureOfExperts([2, 5, 8], true),
});
