import { add, multiply, product, subtract } from "../extent/arithmetic.js";
import { maximum } from "../extent/comparison.js";
import { ceilDivide } from "../extent/division.js";
import { type Extent, isInteger } from "../extent/expression.js";
import { realArithmetic, toInteger } from "../extent/real.js";
import type { NodeContext } from "../infer/node-context.js";
import type { Rules, ShapeRule } from "../rule.js";
import type { Shape, Tensor } from "../tensor.js";
import { convert, isFollowed, tabulate } from "../values.js";
import {
  extentsFrom,
  forEach,
  likeInput,
  ofType,
  typeFromAttribute,
  withoutFlops,
} from "./common.js";

function constant({ attributes }: NodeContext): Tensor {
  const list = (dtype: "INT64" | "FLOAT", values: readonly number[]): Tensor => ({
    dtype,
    shape: [values.length],
    values: isFollowed(dtype, [values.length]) ? values : undefined,
  });
  if (attributes.has("value")) return attributes.tensor("value");
  if (attributes.has("sparse_value")) return attributes.tensor("sparse_value");
  if (attributes.has("value_ints")) return list("INT64", attributes.integers("value_ints"));
  if (attributes.has("value_floats")) return list("FLOAT", attributes.numbers("value_floats"));
  if (attributes.has("value_int")) {
    return { dtype: "INT64", shape: [], values: [attributes.integer("value_int")] };
  }
  if (attributes.has("value_float")) {
    return { dtype: "FLOAT", shape: [], values: [attributes.number("value_float")] };
  }
  if (attributes.has("value_string")) return { dtype: "STRING", shape: [] };
  if (attributes.has("value_strings")) {
    return { dtype: "STRING", shape: [attributes.strings("value_strings").length] };
  }
  return attributes.tensor("value");
}

const filler = ({ attributes }: NodeContext): Tensor =>
  attributes.has("value") ? attributes.tensor("value") : { dtype: "FLOAT", values: [0] };

function rangeLength(node: NodeContext): Extent {
  const [start, limit, delta] = [0, 1, 2].map((index) => node.scalar(index));
  if (delta === 0) node.fail("delta is 0");
  if (start === undefined || limit === undefined || delta === undefined) return node.fresh();
  if ([start, limit, delta].every(isInteger)) {
    return maximum(ceilDivide(subtract(limit, start), delta), 0);
  }
  // Runtimes count in double precision, whatever the tensor's type.
  const span = realArithmetic("-", "float64", limit, start);
  return maximum(toInteger("ceil", realArithmetic("/", "float64", span, delta)), 0);
}

const range: ShapeRule = {
  needsValues: [0, 1, 2],
  shapes: (node) => [[rangeLength(node)]],
  values(node, shape) {
    const [start, delta] = [node.scalar(0), node.scalar(2)];
    // Sums of fractions round differently from one runtime to the next.
    if (start === undefined || delta === undefined || ![start, delta].every(isInteger)) return;
    return tabulate(shape, ([index = 0]) =>
      convert(add(start, multiply(delta, index)), node.type(0)),
    );
  },
};

function shapeSlice(node: NodeContext): Shape {
  const shape = node.shape(0);
  const { attributes } = node;
  return shape.slice(attributes.integer("start", 0), attributes.integer("end", shape.length));
}

export const generationRules: Rules = withoutFlops({
  Constant: { outputs: (node) => [constant(node)], bytes: () => 0 },
  ConstantOfShape: {
    needsValues: [0],
    types: (node) => [filler(node).dtype],
    shapes: (node) => [extentsFrom(node, 0)],
    values: (node, shape) => tabulate(shape, () => filler(node).values?.[0]),
  },
  Range: range,
  Shape: {
    ...ofType("INT64"),
    shapes: (node) => [[node.input(0).shape ? shapeSlice(node).length : node.fresh()]],
    values: shapeSlice,
    bytes: () => 0,
  },
  Size: {
    ...ofType("INT64"),
    shapes: () => [[]],
    values: (node) => [product(node.shape(0))],
    bytes: () => 0,
  },
  EyeLike: { ...typeFromAttribute("dtype"), shapes: (node) => [node.shape(0, 2)] },
  ...forEach("Bernoulli RandomNormalLike RandomUniformLike", {
    ...likeInput,
    ...typeFromAttribute("dtype"),
  }),
  ...forEach("RandomNormal RandomUniform", {
    ...typeFromAttribute("dtype", "FLOAT"),
    shapes: (node) => [node.attributes.integers("shape")],
  }),
  Multinomial: {
    ...typeFromAttribute("dtype", "INT32"),
    shapes: (node) => [node.shape(0, 2).with(1, node.attributes.integer("sample_size", 1))],
  },
});
