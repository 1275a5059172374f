import { lower } from "@kernelpick/lowering";

export const float = (name, ...shape) => ({ name, dtype: "FLOAT", shape });

/** `"y = Add x b"`, with attributes. */
export function node(text, attributes = undefined) {
  const [outputs, [operator, ...inputs]] = text.split(" = ").map((side) => side.split(" "));
  return { operator, inputs, outputs, attributes };
}

export const weight = (...shape) => ({ dtype: "FLOAT", shape });
export const number = (value) => ({ dtype: "FLOAT", shape: [], values: [Math.fround(value)] });
export const integers = (...values) => ({ dtype: "INT64", shape: [values.length], values });

export function model(inputs, constants, nodes, outputs = ["y"]) {
  const listed = nodes.map((each) => (typeof each === "string" ? node(each) : each));
  const declared = outputs.map((name) => ({ name, dtype: "FLOAT" }));
  return {
    graph: {
      inputs,
      constants: new Map(Object.entries(constants)),
      nodes: listed,
      outputs,
      declared,
    },
  };
}

/** The steps that every run takes, without those that prepare weights. */
export const runSteps = ({ steps }) =>
  steps.filter(({ operands, writes }) => !operands[writes[0]].storage.key);

export const stepsOf = (graph, target = {}) => runSteps(lower(graph, target).first.plan);

export const operationsOf = (graph, target = {}) => stepsOf(graph, target).map(({ op }) => op);

/** Describes inputs of f32 by their extents. */
export const describing = (dims) => (name) => ({ type: "f32", dims: dims[name] });
