import { product } from "../extents.js";
import { cast } from "../graph/formulas.js";
import { call } from "../graph/kernels.js";
import type { Value } from "../graph/value.js";
import { type Lowerings, type Node, operator } from "./node.js";

const modes = {
  nearest: "nearest",
  linear: "linear",
  bilinear: "linear",
  cubic: "cubic",
  bicubic: "cubic",
};
const paddings = { zeros: "zeros", border: "border", reflection: "reflection" };

function gridSample(node: Node): Value {
  const x = node.input(0);
  const { type, shape } = x;
  const rank = shape.length - 2;
  if (rank !== 2 && rank !== 3) node.refuse(`${rank} spatial axes`);
  const fields = {
    batch: shape[0],
    channels: shape[1],
    depth: rank === 3 ? shape[2] : 1,
    height: shape.at(-2),
    width: shape.at(-1),
    points: product(node.shape().slice(2)),
    rank,
    type,
    mode: node.choice("mode", modes, "linear"),
    padding: node.choice("padding_mode", paddings, "zeros"),
    alignCorners: node.attributes.flag("align_corners"),
  };
  return call(
    "gridSample",
    fields,
    { x, grid: cast(node.input(1), type) },
    { name: "y", type, shape: node.shape() },
  );
}

export const samplingLowerings: Lowerings = {
  GridSample: operator("align_corners mode padding_mode", gridSample),
};
