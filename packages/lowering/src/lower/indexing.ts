/* Gathers and scatters. An index that is out of range is clamped in one, and dropped in the other. */

import {
  add,
  denseStrides,
  type Extent,
  entry,
  isAtMost,
  isSame,
  product,
  type Shape,
  subtract,
} from "../extents.js";
import { affineOf } from "../graph/affine.js";
import { apply, coordinate, gather, lookup, plus, scalar, times } from "../graph/formulas.js";
import { scatter } from "../graph/kernels.js";
import type { Value } from "../graph/value.js";
import { expand, narrow, pad, reshape, select } from "../graph/views.js";
import { type Lowerings, type Node, operator } from "./node.js";

function gathered(node: Node): Value {
  const [x, axis] = [node.input(0), node.axis(0)];
  const [first, ...rest] = node.context.numbers(1) ?? [];
  const extent = entry(x.shape, axis);
  const isRun =
    first !== undefined && rest.every((index, at) => index === first + at + 1 && first >= 0);
  if (!isRun) return gather(x, axis, node.input(1));
  const last = first + rest.length;
  if (typeof extent === "number" && (first < -extent || last >= extent)) {
    node.context.fail(`index ${last} is out of range for extent ${extent}`);
  }
  return reshape(
    narrow(x, axis, first < 0 ? add(extent, first) : first, rest.length + 1),
    node.shape(),
  );
}

function gatheredElements(node: Node): Value {
  const [index, axis] = [node.input(1), node.axis(0)];
  const x = index.shape.reduce(
    (part: Value, extent, other) =>
      other === axis || isSame(extent, entry(part.shape, other))
        ? part
        : narrow(part, other, 0, extent),
    node.input(0),
  );
  return lookup(x, axis, index, index.shape.with(axis, 1));
}

/** The row-major positions that tuples of coordinates name, as a column for each batch. */
function linearised(tuples: Value, extents: Shape): Value {
  if (extents.length === 1) return select(tuples, -1, 0);
  const strides = denseStrides(extents);
  return extents
    .map((extent, axis) => {
      const given = select(tuples, -1, axis);
      const position = apply(
        "where",
        apply("lt", given, 0),
        plus(given, scalar(extent, given.type)),
        given,
      );
      return times(position, scalar(entry(strides, axis), given.type));
    })
    .reduce((a, b) => plus(a, b));
}

/** The data as [batch, indexed, rest], and the positions as [batch, tuples, 1]. */
function asRows(node: Node, batchRank: number): [data: Value, positions: Value] {
  const [x, tuples] = [node.input(0), node.input(1)];
  const depth = entry(tuples.shape, -1);
  if (typeof depth !== "number" || depth === 0) node.refuse("tuples of no fixed length");
  const [batch, indexed] = [
    x.shape.slice(0, batchRank),
    x.shape.slice(batchRank, batchRank + depth),
  ];
  return [
    reshape(x, [batch, indexed, x.shape.slice(batchRank + depth)].map(product)),
    reshape(linearised(tuples, indexed), [
      product(batch),
      product(tuples.shape.slice(batchRank, -1)),
      1,
    ]),
  ];
}

function gatheredTuples(node: Node): Value {
  const [data, positions] = asRows(node, node.attributes.integer("batch_dims", 0));
  const index = expand(positions, positions.shape.with(2, entry(data.shape, 2)));
  return reshape(lookup(data, 1, index, data.shape.with(1, 1)), node.shape());
}

const reductionOf = (node: Node): string =>
  node.choice(
    "reduction",
    { none: "none", add: "add", mul: "mul", max: "max", min: "min" },
    "none",
  );

/** The part of a tensor that tuples name, if they count through a box: its first corner. */
function boxCorner(tuples: Value): Extent[] | undefined {
  const depth = tuples.shape.length - 1;
  if (tuples.kind !== "concat" || tuples.axis !== depth || tuples.inputs.length !== depth) return;
  const starts = tuples.inputs.map((part, axis) => {
    const { offset, strides = [] } = affineOf(part) ?? {};
    const counts = strides.every(
      (stride, along) => stride === Number(along === axis && part.shape[axis] !== 1),
    );
    return counts && part.shape[depth] === 1 && isAtMost(0, offset ?? -1) ? offset : undefined;
  });
  return starts.every((start) => start !== undefined) ? starts : undefined;
}

/** `x` with a box replaced. */
function assigned(x: Value, corner: readonly Extent[], box: Value): Value {
  const before = x.shape.map((_, axis) => corner[axis] ?? 0);
  const ends = before.map((start, axis) => add(start, entry(box.shape, axis)));
  const after = ends.map((end, axis) => subtract(entry(x.shape, axis), end));
  const conditions = x.shape.flatMap((extent, axis) => {
    const position = coordinate(extent, axis, x.shape.length);
    return [
      ...(before[axis] === 0 ? [] : [apply("ge", position, scalar(entry(before, axis), "i32"))]),
      ...(after[axis] === 0 ? [] : [apply("lt", position, scalar(entry(ends, axis), "i32"))]),
    ];
  });
  if (conditions.length === 0) return box;
  const isInside = conditions.reduce((a, b) => apply("and", a, b));
  return apply("where", isInside, box.kind === "literal" ? box.value : pad(box, before, after), x);
}

function scatteredTuples(node: Node): Value {
  const corner = reductionOf(node) === "none" ? boxCorner(node.input(1)) : undefined;
  if (corner) return assigned(node.input(0), corner, node.input(2));
  const [data, positions] = asRows(node, 0);
  const updates = reshape(node.input(2), positions.shape.with(2, entry(data.shape, 2)));
  return reshape(scatter(data, 1, positions, updates, reductionOf(node)), node.shape());
}

export const indexingLowerings: Lowerings = {
  Gather: operator("axis", gathered),
  GatherElements: operator("axis", gatheredElements),
  GatherND: operator("batch_dims", gatheredTuples),
  ScatterElements: operator("axis reduction", (node) =>
    scatter(node.input(0), node.axis(0), node.input(1), node.input(2), reductionOf(node)),
  ),
  ScatterND: operator("reduction", scatteredTuples),
};
