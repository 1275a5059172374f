import { plus } from "../graph/formulas.js";
import { make, type Value } from "../graph/value.js";
import { alongAxis } from "../graph/views.js";
import { type Lowering, type Lowerings, type Node, operator } from "./node.js";
import { windowAttributes, windowOf } from "./window.js";

export function convolved(node: Node, x: Value, weights: Value, transposed = false): Value {
  const window = windowOf(node, weights.shape.slice(2), transposed);
  const groups = node.attributes.positive("group", 1);
  return make({
    kind: "conv",
    type: x.type,
    shape: node.shape(),
    inputs: { x, weights },
    window,
    groups,
    transposed,
  });
}

const convolution = (attributes: string, transposed: boolean): Lowering =>
  operator(`${windowAttributes} ${attributes}`, (node) => {
    const [result, bias] = [
      convolved(node, node.input(0), node.input(1), transposed),
      node.optional(2),
    ];
    return plus(result, bias && alongAxis(bias, 1, result.shape.length));
  });

export const convolutionLowerings: Lowerings = {
  Conv: convolution("group", false),
  ConvTranspose: convolution("group output_padding output_shape", true),
};
