import type { DataType } from "../data-type.js";
import type { NodeContext } from "../infer/node-context.js";
import type { Rules, ShapeRule } from "../rule.js";
import type { ProductWork } from "../work.js";
import { entry, forEach, inMicrosoftDomain } from "./common.js";
import { type Factor, factor, matrixProduct } from "./matrix-product.js";

interface ProductDefinition {
  readonly factors?: (node: NodeContext) => [Factor, Factor];
  readonly type?: (node: NodeContext) => DataType | undefined;
  readonly details?: (node: NodeContext) => Partial<ProductWork>;
}

const plainFactors = (node: NodeContext): [Factor, Factor] => [factor(node, 0), factor(node, 1)];

function productRule({
  factors = plainFactors,
  type = (node) => node.type(0) ?? node.type(1),
  details,
}: ProductDefinition): ShapeRule {
  return {
    types: (node) => [type(node)],
    shapes: (node) => [matrixProduct(node, ...factors(node)).shape],
    work: (node) => [
      {
        ...matrixProduct(node, ...factors(node)).work(),
        resultType: type(node),
        ...details?.(node),
      },
    ],
  };
}

function gemmFactors(node: NodeContext, right: number): [Factor, Factor] {
  const matrix = (index: number, flag: string): Factor => ({
    shape: node.shape(index, 2),
    dtype: node.type(index),
    transposed: node.attributes.flag(flag),
  });
  return [matrix(0, "transA"), matrix(right, "transB")];
}

function gemmDetails(node: NodeContext): Partial<ProductWork> {
  const alpha = node.attributes.number("alpha", 1);
  const beta = node.has(2) ? node.attributes.number("beta", 1) : 0;
  const addend = node.inputs[2]?.shape ?? [];
  const columns = node.extent(1, node.attributes.flag("transB") ? 0 : 1);
  const isRow = addend.at(-1) === columns && (addend.at(-2) ?? 1) === 1;
  return beta === 1 && isRow ? { alpha, bias: true } : { alpha, beta };
}

/** With `transBatch`, the first axis holds the matrix's rows and the batch comes after it. */
function fusedFactor(node: NodeContext, index: number, side: "A" | "B"): Factor {
  const stored = factor(node, index, node.attributes.flag(`trans${side}`));
  const { shape } = stored;
  if (!node.attributes.flag(`transBatch${side}`) || shape.length < 3) return stored;
  return { ...stored, shape: [...shape.slice(1, -1), entry(shape, 0), entry(shape, -1)] };
}

/** Packed weights, whose sizes are attributes. They are stored with K innermost. */
const packedWeights = (node: NodeContext): Factor => ({
  shape: [node.attributes.integer("N"), node.attributes.integer("K")],
  dtype: node.type(0),
  transposed: true,
});

const matMulNBits = productRule({
  type: (node) => node.type(0) ?? node.type(2),
  factors(node) {
    const blocks = {
      bits: node.attributes.positive("bits", 4),
      size: node.attributes.positive("block_size"),
      zeroPoints: node.has(3),
    };
    return [factor(node, 0), { ...packedWeights(node), blocks }];
  },
  details(node) {
    const hasUnpackedZeroPoints = node.has(3) && node.type(3) !== "UINT8";
    const note = "weights with group indices or unpacked zero points";
    return {
      bias: node.has(5),
      ...((node.has(4) || hasUnpackedZeroPoints) && { opaque: true, note }),
    };
  },
});

const matMulBnb4 = productRule({
  type: (node) => node.type(0),
  factors: (node) => [
    factor(node, 0),
    { ...packedWeights(node), transposed: node.attributes.flag("transB", true) },
  ],
  details: () => ({ opaque: true, note: "FP4 or NF4 weights" }),
});

export const productRules: Rules = {
  MatMul: productRule({}),
  Gemm: productRule({ factors: (node) => gemmFactors(node, 1), details: gemmDetails }),
  MatMulInteger: productRule({ type: () => "INT32" }),
  QLinearMatMul: productRule({
    factors: (node) => [factor(node, 0), factor(node, 3)],
    type: (node) => node.type(7),
  }),
  ...inMicrosoftDomain({
    ...forEach(
      "FusedMatMul FusedMatMulActivation TransposeMatMul",
      productRule({
        factors: (node) => [fusedFactor(node, 0, "A"), fusedFactor(node, 1, "B")],
        details: (node) => ({ alpha: node.attributes.number("alpha", 1) }),
      }),
    ),
    FusedGemm: productRule({ factors: (node) => gemmFactors(node, 1), details: gemmDetails }),
    GemmFastGelu: productRule({ details: (node) => ({ bias: node.has(2) }) }),
    GemmFloat8: productRule({
      factors: (node) => gemmFactors(node, 1),
      type: (node) => node.attributes.dataType("dtype", "FLOAT"),
      details: gemmDetails,
    }),
    MatMulInteger16: productRule({
      type: (node) => (node.type(0) === "UINT16" && node.type(1) === "UINT16" ? "UINT32" : "INT32"),
    }),
    // cuBLASLt's order 0 is by columns, and its order 1 by rows.
    QOrderedMatMul: productRule({
      factors(node) {
        const weights = factor(node, 2);
        const isByColumns =
          node.attributes.integer("order_B", 1) === 0 && weights.shape.length === 2;
        const stored = { ...weights, shape: weights.shape.toReversed(), transposed: true };
        return [factor(node, 0), isByColumns ? stored : weights];
      },
      details: (node) => ({ bias: node.has(5) }),
    }),
    SparseToDenseMatMul: productRule({
      factors: (node) => gemmFactors(node, 1),
      type: (node) => node.type(1),
      details: () => ({ opaque: true, note: "a sparse operand" }),
    }),
    CDist: productRule({
      factors: (node) => [factor(node, 0), factor(node, 1, true)],
      details: () => ({ note: "the product within a matrix of distances" }),
    }),
    MatMulNBits: matMulNBits,
    MatMulBnb4: matMulBnb4,
    MatMulIntegerToFloat: productRule({ type: (node) => node.type(2) }),
    DynamicQuantizeMatMul: productRule({
      factors: (node) => [{ ...factor(node, 0), dtype: "UINT8" }, factor(node, 1)],
      type: (node) => node.type(0),
    }),
    QGemm: productRule({
      factors: (node) => gemmFactors(node, 3),
      type: (node) => (node.has(8) ? node.type(8) : "FLOAT"),
    }),
  }),
};
