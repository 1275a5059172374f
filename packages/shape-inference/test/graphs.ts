import { inferShapes } from "@kernelpick/shape-inference";

export const float = (...shape) => ({ dtype: "FLOAT", shape });
export const integers = (...values) => ({ dtype: "INT64", shape: [values.length], values });
export const integer = (value) => ({ dtype: "INT64", shape: [], values: [value] });
export const floats = (...values) => ({
  dtype: "FLOAT",
  shape: [values.length],
  values: values.map(Math.fround),
});
export const truth = (value) => ({ dtype: "BOOL", shape: [], values: [Number(value)] });

/** A node from text such as `"y z = Split x"`, in which `_` leaves out an optional name. */
export function node(text, attributes?) {
  const names = (part) => part.split(" ").map((name) => (name === "_" ? "" : name));
  const [outputs, [operator, ...inputs]] = text.split(" = ").map(names);
  return { operator, inputs, outputs, attributes };
}

/** A graph in which tensors with values are constants, and the others inputs. */
export function graph(tensors, nodes, outputs = []) {
  const entries = Object.entries(tensors);
  return {
    inputs: entries.filter(([, { values }]) => !values).map(([name, type]) => ({ name, ...type })),
    constants: new Map(entries.filter(([, { values }]) => values)),
    nodes: nodes.map((entry) => (typeof entry === "string" ? node(entry) : entry)),
    outputs,
  };
}

export const infer = (tensors, nodes, { opset, functions, ...options } = {}) =>
  inferShapes({ graph: graph(tensors, nodes), functions, opsets: opset && { "": opset } }, options);

/** A shape with its expressions as text. */
export const shapeOf = ({ tensors }, name) =>
  tensors.get(name).shape?.map((extent) => (typeof extent === "number" ? extent : `${extent}`));

/** Infers one node, whose outputs are y0, y1 and so on. A null input is left out. */
export function apply(operator, inputs, attributes = {}, { outputs = 1, ...options } = {}) {
  const names = inputs.map((input, index) => (input ? `x${index}` : ""));
  const tensors = Object.fromEntries(
    names.flatMap((name, at) => (name ? [[name, inputs[at]]] : [])),
  );
  const results = Array.from({ length: outputs }, (_, index) => `y${index}`);
  return infer(tensors, [{ operator, inputs: names, outputs: results, attributes }], options);
}
