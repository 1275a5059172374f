/* Operators that rearrange elements. Nearly all are views. */
import { listOperand, permutation, spans } from "@kernelpick/shape-inference/stepwise";
import { type Extent, entry, floorDivide, indices, repeated, subtract } from "../extents.js";
import type { Value } from "../graph/value.js";
import { concat, expand, pad, reshape, slice, split, transpose } from "../graph/views.js";
import { type Lowering, type Lowerings, type Node, operator } from "./node.js";

const reshaping = (attributes: string): Lowering =>
  operator(attributes, (node) => reshape(node.input(0), node.shape()));

function sliced(node: Node): Value {
  const found = spans(node.context).map(
    (span) => span ?? node.refuse("steps that depend on sizes"),
  );
  const axes = found.map(({ step }, from) => ({ from, step }));
  return slice(
    node.input(0),
    node.shape(),
    found.map((span) => span.start),
    axes,
  );
}

function splitUp(node: Node): Value[] {
  const axis = node.axis(0);
  const lengths = indices(node.context.outputCount).map((part) => entry(node.shape(part), axis));
  return split(node.input(0), axis, lengths);
}

function tiled(node: Node): Value {
  const x = node.input(0);
  const repeats = node.context.values(1);
  const once = reshape(
    x,
    x.shape.flatMap((extent) => [1, extent]),
  );
  return reshape(
    expand(
      once,
      x.shape.flatMap((extent, axis) => [repeats[axis] ?? 1, extent]),
    ),
    node.shape(),
  );
}

function padded(node: Node): Value {
  const x = node.input(0);
  const rank = x.shape.length;
  const axes = node.context.has(3) ? node.context.axes(node.numbers(3), rank) : indices(rank);
  const pads = listOperand(node.context, "pads", 1) ?? [];
  const before = repeated<Extent>(0, rank).map((_, axis) => pads[axes.indexOf(axis)] ?? 0);
  const after = before.map((amount, axis) =>
    subtract(subtract(node.extent(axis), entry(x.shape, axis)), amount),
  );
  const mode = node.choice(
    "mode",
    { constant: "constant", edge: "edge", reflect: "reflect", wrap: "wrap" },
    "constant",
  );
  return pad(x, before, after, mode, node.number(2, node.attributes.number("value", 0)));
}

function depthToSpace(node: Node): Value {
  const size = node.attributes.positive("blocksize");
  const [batch, , height, width] = node.context.shape(0, 4) as [Extent, Extent, Extent, Extent];
  const depthFirst = node.choice("mode", { DCR: true, CRD: false }, "DCR");
  const depth = depthFirst ? [size, size, node.extent(1)] : [node.extent(1), size, size];
  const blocks = reshape(node.input(0), [batch, ...depth, height, width]);
  return reshape(
    transpose(blocks, depthFirst ? [0, 3, 4, 1, 5, 2] : [0, 1, 4, 2, 5, 3]),
    node.shape(),
  );
}

function spaceToDepth(node: Node): Value {
  const x = node.input(0);
  const size = node.attributes.positive("blocksize");
  const image = x.shape.slice(2).flatMap((extent) => [floorDivide(extent, size), size]);
  return reshape(
    transpose(reshape(x, [...x.shape.slice(0, 2), ...image]), [0, 3, 5, 1, 2, 4]),
    node.shape(),
  );
}

export const movementLowerings: Lowerings = {
  Identity: operator("", (node) => node.input(0)),
  Reshape: reshaping("allowzero"),
  Flatten: reshaping("axis"),
  Squeeze: reshaping("axes"),
  Unsqueeze: reshaping("axes"),
  Transpose: operator("perm", (node) => transpose(node.input(0), permutation(node.context))),
  Expand: operator("", (node) => expand(node.input(0), node.shape())),
  Slice: operator("starts ends axes", sliced),
  Split: operator("axis split num_outputs", splitUp),
  Concat: operator("axis", (node) => concat(node.inputs, node.axis())),
  Tile: operator("", tiled),
  Pad: operator("mode pads value", padded),
  DepthToSpace: operator("blocksize mode", depthToSpace),
  SpaceToDepth: operator("blocksize", spaceToDepth),
};
