import { multiply, subtract, sum } from "../extent/arithmetic.js";
import { ceilDivide, floorDivide } from "../extent/division.js";
import type { Extent } from "../extent/expression.js";
import type { NodeContext } from "../infer/node-context.js";
import { limits } from "../limits.js";
import type { Rules, ShapeRule } from "../rule.js";
import { isNumeric, type Shape, type Tensor, type Values } from "../tensor.js";
import { elementAt, elementCount, tabulate } from "../values.js";
import {
  axisAttribute,
  entry,
  extentsFrom,
  indices,
  listOperand,
  requireLength,
  withoutFlops,
} from "./common.js";

/** The shape of tensors joined along an axis, which may be negative. */
export function joinedShape(
  node: NodeContext,
  parts: readonly (Shape | undefined)[],
  givenAxis: number,
): Shape | undefined {
  const known = parts.filter((shape) => shape !== undefined);
  const [first] = known;
  if (!first) return undefined;
  const axis = node.axis(givenAxis, first.length);
  if (known.some((shape) => shape.length !== first.length)) node.fail("the ranks differ");
  // Runtimes do not compare a part that adds nothing, such as an empty cache, with the others.
  const adding = known.filter((shape) => shape[axis] !== 0);
  const binding = adding.length > 0 ? adding : known;
  return first.map((_, index) => {
    if (index === axis) return sum(parts.map((shape) => shape?.[axis] ?? node.fresh()));
    const what = `extents along axis ${index}`;
    return binding.map((shape) => entry(shape, index)).reduce((a, b) => node.same(a, b, what));
  });
}

const concatAxis = (node: NodeContext): number =>
  node.attributes.integer("axis", node.opset < 4 ? 1 : undefined);

const concat: ShapeRule = {
  types: (node) => [node.inputs.find((input) => input?.dtype)?.dtype],
  shapes: (node) => [
    joinedShape(
      node,
      node.inputs.map((_, index) => node.input(index).shape),
      concatAxis(node),
    ),
  ],
  values(node, shape) {
    const rows = elementCount(shape.slice(0, concatAxis(node)));
    const parts = node.inputs.map((_, index) => node.values(index));
    return indices(rows).flatMap((row) =>
      parts.flatMap((part) =>
        part.slice((row * part.length) / rows, ((row + 1) * part.length) / rows),
      ),
    );
  },
};

function splitSizes(node: NodeContext, extent: Extent): Shape {
  const count = node.outputCount;
  const given = listOperand(node, "split", 1);
  if (given?.length) {
    const sizes = requireLength(node, "split", given, count).map((size) => size ?? node.fresh());
    node.same(sum(sizes), extent, "the parts' sum and the extent");
    return sizes;
  }
  if (node.attributes.integer("num_outputs", count) !== count) {
    node.fail(`num_outputs differs from its ${count} outputs`);
  }
  const allowsShortEnd = node.opset >= 18;
  const size = (allowsShortEnd ? ceilDivide : floorDivide)(extent, count);
  if (allowsShortEnd) {
    return indices(count).map((index) =>
      index < count - 1 ? size : subtract(extent, multiply(size, count - 1)),
    );
  }
  if (typeof extent === "number" && extent % count !== 0) {
    node.fail(`${extent} does not split into ${count} equal parts`);
  }
  return indices(count).map(() => size);
}

/** The values of the part of a tensor that starts at an offset along one axis. */
const valuesFrom = (
  tensor: Tensor,
  shape: readonly number[],
  axis: number,
  offset: number,
): Values =>
  tabulate(shape, (position) =>
    elementAt(tensor, position.with(axis, entry(position, axis) + offset)),
  );

const split: ShapeRule = {
  needsValues: [1],
  shapes(node) {
    const shape = node.shape(0);
    const axis = axisAttribute(node, shape.length, 0);
    return splitSizes(node, entry(shape, axis)).map((size) => shape.with(axis, size));
  },
  values(node, shape, output) {
    if (!node.input(0).values || node.outputCount > limits.integerValues) return undefined;
    const axis = axisAttribute(node, shape.length, 0);
    const offset = sum(splitSizes(node, node.extent(0, axis)).slice(0, output));
    return typeof offset === "number" ? valuesFrom(node.input(0), shape, axis, offset) : undefined;
  },
};

function tiled(node: NodeContext): Shape {
  if (node.opset >= 6) {
    const repeats = extentsFrom(node, 1);
    return node
      .shape(0, repeats.length)
      .map((extent, axis) => multiply(extent, entry(repeats, axis)));
  }
  const [shape, axis] = [node.shape(0), node.scalar(2)];
  if (typeof axis !== "number") return node.freshShape(shape.length);
  const extent = multiply(node.extent(0, axis), node.scalar(1) ?? node.fresh());
  return shape.with(axis, extent);
}

const tile: ShapeRule = {
  needsValues: [1, 2],
  shapes: (node) => [tiled(node)],
  values(node, shape) {
    const { shape: source, values } = node.input(0);
    if (!values || !isNumeric(source)) return undefined;
    return tabulate(shape, (position) =>
      elementAt(
        node.input(0),
        position.map((index, axis) => index % entry(source, axis)),
      ),
    );
  },
};

export const joiningRules: Rules = withoutFlops({
  Concat: concat,
  Split: split,
  Tile: tile,
  Expand: {
    needsValues: [1],
    shapes: (node) => [node.broadcast(node.shape(0), extentsFrom(node, 1))],
    values: (node, shape) =>
      node.input(0).values && tabulate(shape, (position) => elementAt(node.input(0), position)),
  },
});
