/* Operators that are rare, sequential or of a size that only their data decides. */
import { type Extent, multiply } from "../extents.js";
import { cast, plus } from "../graph/formulas.js";
import { matmul } from "../graph/kernels.js";
import type { Value } from "../graph/value.js";
import { moveAxis, narrow, reshape } from "../graph/views.js";
import { isFloat } from "../tensor-type.js";
import { type HostWork, type Lowering, type Lowerings, type Node, operator } from "./node.js";

/** The host computes in f32. */
const onHost = (node: Node): HostWork => ({
  onHost: node.context.inputs.map((_, index) => {
    const input = node.optional(index);
    return input && isFloat(input.type) ? cast(input, "f32") : input;
  }),
});

const gateFunctions = ["Sigmoid", "Tanh", "Relu"];

const recurrent = (attributes: string): Lowering =>
  operator(`activations clip direction hidden_size layout ${attributes}`, (node) => {
    const names = node.attributes.has("activations") ? node.attributes.strings("activations") : [];
    const other = names.find((name) => !gateFunctions.includes(name));
    if (other) node.refuse(`the activation ${other}`);
    const [x, weights, recurrence, biases, ...rest] = onHost(node).onHost as [
      Value,
      Value,
      Value,
      ...(Value | undefined)[],
    ];
    // What does not depend on the state is one product, for all tokens and both directions.
    const [directions, rows, size] = weights.shape as [Extent, Extent, Extent];
    const columns = multiply(directions, rows);
    const bias = biases && reshape(narrow(biases, 1, 0, rows), [columns]);
    const projected = plus(matmul(x, moveAxis(reshape(weights, [columns, size]), 0, 1)), bias);
    return { onHost: [projected, recurrence, biases, ...rest] };
  });

export const hostLowerings: Lowerings = {
  NonZero: operator("", onHost),
  NonMaxSuppression: operator("center_point_box", onHost),
  RoiAlign: operator(
    "coordinate_transformation_mode mode output_height output_width sampling_ratio spatial_scale",
    onHost,
  ),
  LSTM: recurrent("input_forget"),
  GRU: recurrent("linear_before_reset"),
};
