import { reducedAxes } from "@kernelpick/shape-inference/stepwise";
import { type Extent, entry, indices, product, type Shape } from "../extents.js";
import { cast } from "../graph/formulas.js";
import { call, reduce, second } from "../graph/kernels.js";
import type { Value } from "../graph/value.js";
import { reshape } from "../graph/views.js";
import { isFloat } from "../tensor-type.js";
import { type HostWork, type Lowering, type Lowerings, type Node, operator } from "./node.js";

const overAxes = (reduction: string): Lowering =>
  operator("axes keepdims noop_with_empty_axes", (node) =>
    reshape(reduce(node.input(0), reduction, reducedAxes(node.context)), node.shape()),
  );

const positionOf = (reduction: string): Lowering =>
  operator("axis keepdims select_last_index", (node) => {
    const last = node.attributes.flag("select_last_index");
    return reshape(reduce(node.input(0), reduction, [node.axis(0)], last), node.shape());
  });

const overImage = (reduction: string): Lowering =>
  operator("", (node) => reduce(node.input(0), reduction, indices(node.shape().length).slice(2)));

const linesOf = (shape: Shape, axis: number): Record<"rows" | "n" | "inner", Extent> => ({
  rows: product(shape.slice(0, axis)),
  n: entry(shape, axis),
  inner: product(shape.slice(axis + 1)),
});

function cumulativeSum(node: Node): Value {
  const x = node.input(0);
  const { type, shape } = x;
  const lines = linesOf(shape, node.context.axis(node.number(1), shape.length));
  const [exclusive, reverse] = ["exclusive", "reverse"].map((name) => node.attributes.flag(name));
  return call("cumsum", { ...lines, type, exclusive, reverse }, { x }, { name: "y", type, shape });
}

function topK(node: Node): Value[] | HostWork {
  const [x, axis, shape] = [node.input(0), node.axis(-1), node.shape()];
  if (!isFloat(x.type)) return { onHost: node.inputs };
  const largest = node.attributes.flag("largest", true);
  const values = call(
    "topk",
    { ...linesOf(x.shape, axis), k: entry(shape, axis), largest, type: x.type },
    { input: x },
    { name: "values", type: x.type, shape },
    { name: "indices", type: "i32", shape },
  );
  return [values, cast(second(values, "i32"), "i64")];
}

export const reductionLowerings: Lowerings = {
  ReduceL1: overAxes("l1"),
  ReduceL2: overAxes("l2"),
  ReduceLogSumExp: overAxes("logSumExp"),
  ReduceMax: overAxes("max"),
  ReduceMean: overAxes("mean"),
  ReduceMin: overAxes("min"),
  ReduceProd: overAxes("prod"),
  ReduceSum: overAxes("sum"),
  ReduceSumSquare: overAxes("sumSquare"),
  ArgMax: positionOf("argMax"),
  ArgMin: positionOf("argMin"),
  GlobalAveragePool: overImage("mean"),
  GlobalMaxPool: overImage("max"),
  CumSum: operator("exclusive reverse", cumulativeSum),
  // Sorted results also serve a node that does not ask for them.
  TopK: operator("axis k largest sorted", topK),
};
