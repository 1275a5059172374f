import { denseStrides, type Extent, entry, product } from "../extents.js";
import { apply, minus, over, plus, scalar, times } from "../graph/formulas.js";
import { call } from "../graph/kernels.js";
import type { Value } from "../graph/value.js";
import { moveAxis } from "../graph/views.js";
import type { StepFields } from "../plan.js";
import { type Lowerings, type Node, operator } from "./node.js";
import { windowAttributes, windowOf } from "./window.js";

const axisNames = [
  ["depth", "D"],
  ["height", "H"],
  ["width", "W"],
] as const;

function windowFields(node: Node): StepFields {
  const kernel = node.attributes.integers("kernel_shape");
  if (kernel.length > axisNames.length) node.refuse(`${kernel.length} spatial axes`);
  const fields = windowOf(node, kernel).map(({ stride, dilation, before, after }, axis) => {
    const [name, letter] = entry(axisNames, axis - kernel.length);
    const along = {
      out: node.extent(axis + 2),
      kernel: kernel[axis],
      stride,
      dilation,
      pad: before,
      padEnd: after,
    };
    const named = Object.entries(along).map(([field, value]) => [field + letter, value]);
    return { [name]: node.context.extent(0, axis + 2), ...Object.fromEntries(named) };
  });
  return Object.assign({}, ...fields);
}

/** With the channels last, as a convolution leaves them. */
function pooled(node: Node, kind: string): Value {
  const x = moveAxis(node.input(0), 1, -1);
  const countPadding = node.attributes.flag("count_include_pad");
  const fields = {
    ...windowFields(node),
    batch: node.extent(0),
    inner: node.extent(1),
    type: x.type,
    kind,
    countPadding,
  };
  const shape = [...node.shape().toSpliced(1, 1), node.extent(1)];
  return moveAxis(call("pool", fields, { x }, { name: "y", type: x.type, shape }), -1, 1);
}

function maximumPositions(node: Node): Value {
  const x = node.input(0);
  const fields = {
    ...windowFields(node),
    batch: product(x.shape.slice(0, 2)),
    type: x.type,
    kind: "argMax",
  };
  const positions = call("pool", fields, { x }, { name: "y", type: "i64", shape: node.shape() });
  if (!node.attributes.flag("storage_order")) return positions;
  const image = x.shape.slice(2);
  const size = (extent: Extent): Value => scalar(extent, "i64");
  const planeStart = minus(positions, apply("mod", positions, size(product(image))));
  return denseStrides(image).reduce((total: Value, stride, axis) => {
    const along = apply("mod", over(positions, size(stride)), size(entry(image, axis)));
    return plus(total, times(along, size(product(image.slice(0, axis)))));
  }, planeStart);
}

export const poolingLowerings: Lowerings = {
  AveragePool: operator(`${windowAttributes} ceil_mode count_include_pad`, (node) =>
    pooled(node, "average"),
  ),
  MaxPool: operator(`${windowAttributes} ceil_mode storage_order`, (node) => [
    pooled(node, "max"),
    node.wants(1) ? maximumPositions(node) : undefined,
  ]),
};
