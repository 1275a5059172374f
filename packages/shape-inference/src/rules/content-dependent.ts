/* Operators with an extent that only their data decides. It becomes a fresh symbol. */
import { product } from "../extent/arithmetic.js";
import type { Extent } from "../extent/expression.js";
import type { NodeContext } from "../infer/node-context.js";
import type { Rules, ShapeRule } from "../rule.js";
import { isNumeric } from "../tensor.js";
import { elementCount, tabulate } from "../values.js";
import { axisAttribute, entry, ofType, shapeOfRankAtLeast } from "./common.js";

const countNonZero = (node: NodeContext, index: number): Extent =>
  node.numbers(index)?.filter((value) => value !== 0).length ?? node.fresh();

const nonZero: ShapeRule = {
  needsValues: [0],
  ...ofType("INT64"),
  // Runtimes disagree on whether a scalar has one coordinate or none.
  shapes: (node) => [[node.input(0).shape?.length || node.fresh(), countNonZero(node, 0)]],
  values(node, shape) {
    const [source, values] = [node.shape(0), node.numbers(0)];
    if (!values || !isNumeric(source)) return undefined;
    const offsets = values.flatMap((value, offset) => (value === 0 ? [] : [offset]));
    return tabulate(shape, ([axis = 0, index = 0]) => {
      const stride = elementCount(source.slice(axis + 1));
      return Math.floor(entry(offsets, index) / stride) % entry(source, axis);
    });
  },
};

const compress: ShapeRule = {
  needsValues: [1],
  shapes(node) {
    const kept = (extent: Extent | undefined): Extent => {
      const condition = node.numbers(1);
      if (!condition || typeof extent !== "number") return node.fresh();
      return condition.slice(0, extent).filter(Boolean).length;
    };
    if (!node.attributes.has("axis")) {
      const { shape } = node.input(0);
      return [[kept(shape && product(shape))]];
    }
    const shape = node.shape(0);
    const axis = axisAttribute(node, shape.length);
    return [shape.with(axis, kept(shape[axis]))];
  },
};

const unique: ShapeRule = {
  types: (node) => [node.type(0), "INT64", "INT64", "INT64"],
  shapes(node) {
    const [shape, count] = [node.shape(0), node.fresh()];
    if (!node.attributes.has("axis")) return [[count], [count], [product(shape)], [count]];
    const axis = axisAttribute(node, shape.length);
    return [shape.with(axis, count), [count], [entry(shape, axis)], [count]];
  },
};

export const contentDependentRules: Rules = {
  NonZero: nonZero,
  Compress: compress,
  Unique: unique,
  NonMaxSuppression: { ...ofType("INT64"), shapes: (node) => [[node.fresh(), 3]] },
  StringSplit: {
    ...ofType("STRING", "INT64"),
    shapes: (node) => [[...node.shape(0), node.fresh()], node.shape(0)],
  },
  StringNormalizer: {
    shapes(node) {
      const shape = shapeOfRankAtLeast(node, 0, 1);
      return [node.attributes.has("stopwords") ? shape.with(-1, node.fresh()) : shape];
    },
  },
  TfIdfVectorizer: {
    ...ofType("FLOAT"),
    shapes(node) {
      const last = node.attributes.integers("ngram_indexes").reduce((a, b) => Math.max(a, b), -1);
      return [shapeOfRankAtLeast(node, 0, 1).with(-1, last + 1)];
    },
  },
};
