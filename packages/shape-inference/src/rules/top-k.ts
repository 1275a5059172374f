import { isIntegerType } from "../data-type.js";
import { giveUp } from "../errors.js";
import { product } from "../extent/arithmetic.js";
import { type Extent, highOf, lowOf } from "../extent/expression.js";
import type { NodeContext } from "../infer/node-context.js";
import type { Rules } from "../rule.js";
import type { Shape } from "../tensor.js";
import type { SelectionWork } from "../work.js";
import { entry } from "./common.js";

/** What a node asks for, each part undefined if it is known only when the model runs. */
interface Request {
  readonly k: Extent | undefined;
  readonly axis: Extent | undefined;
}

function integerInput(node: NodeContext, index: number, name: string): Extent | undefined {
  const dtype = node.type(index);
  if (dtype && (dtype === "BOOL" || !isIntegerType(dtype))) {
    node.fail(`${name} must be an integer, not ${dtype}`);
  }
  return node.scalar(index);
}

const onnxRequest = (node: NodeContext): Request => ({
  k: node.opset < 10 ? node.attributes.integer("k") : integerInput(node, 1, "k"),
  axis: node.attributes.integer("axis", -1),
});

function v2Request(node: NodeContext): Request {
  if (node.inputs.length > 3) node.fail("it takes the data, k and perhaps an axis");
  if (node.outputCount !== 2) node.fail("it has exactly two outputs");
  return { k: integerInput(node, 1, "k"), axis: node.has(2) ? integerInput(node, 2, "axis") : -1 };
}

function selectedShape(node: NodeContext, { k, axis }: Request): Shape | undefined {
  if (k !== undefined && highOf(k) < 0) node.fail(`k is ${k}, which is negative`);
  const { shape } = node.input(0);
  if (!shape) return undefined;
  if (shape.length === 0) node.fail("the data is a scalar, which has no axis to select along");
  if (typeof axis !== "number") return node.freshShape(shape.length);
  const extent = node.extent(0, axis);
  if (k !== undefined && lowOf(k) > highOf(extent)) {
    node.fail(`k is ${k}, but axis ${axis} has only ${extent} elements`);
  }
  return shape.with(axis, k ?? node.fresh());
}

function selection(node: NodeContext, { k, axis }: Request): SelectionWork {
  if (k === undefined || typeof axis !== "number") giveUp();
  const shape = node.shape(0);
  const index = node.axis(axis, shape.length);
  return {
    kind: "selection",
    rows: product(shape.slice(0, index)),
    length: entry(shape, index),
    inner: product(shape.slice(index + 1)),
    k,
    largest: node.attributes.flag("largest", true),
    dtype: node.type(0),
  };
}

export const topKRules: Rules = {
  TopK: {
    needsValues: [1],
    types: (node) => [node.type(0), "INT64"],
    shapes(node) {
      const shape = selectedShape(node, onnxRequest(node));
      return [shape, shape];
    },
    work: (node) => [selection(node, onnxRequest(node))],
  },
  /** TensorFlow's and MNN's form. Indices have the values' shape, and so the data's layout too. */
  TopKV2: {
    needsValues: [1, 2],
    outputs(node) {
      const shape = selectedShape(node, v2Request(node));
      const { dtype, layout } = node.input(0);
      return [
        { dtype, shape, layout },
        { dtype: "INT32", shape, layout },
      ];
    },
    work: (node) => [selection(node, v2Request(node))],
  },
};
