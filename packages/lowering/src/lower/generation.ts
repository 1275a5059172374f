/* Operators that make tensors. Those whose values inference follows never get here. */
import { entry, product } from "../extents.js";
import {
  apply,
  cast,
  coordinate,
  flattened,
  listed,
  plus,
  scalar,
  times,
} from "../graph/formulas.js";
import type { Value } from "../graph/value.js";
import { expand, reshape, select } from "../graph/views.js";
import { type Lowerings, type Node, operator } from "./node.js";

function longList(node: Node): Value {
  const { attributes } = node;
  const values = attributes.numbers(attributes.has("value_ints") ? "value_ints" : "value_floats");
  return listed(values, node.type(), node.shape());
}

function extents(node: Node): Value {
  const [{ attributes }, shape] = [node, node.context.shape(0)];
  return listed(
    shape.slice(attributes.integer("start", 0), attributes.integer("end", shape.length)),
    "i64",
    node.shape(),
  );
}

function filled(node: Node): Value {
  const { attributes } = node;
  const value = attributes.has("value") ? attributes.tensor("value").values?.[0] : 0;
  return expand(
    scalar(value ?? node.refuse("a value that cannot be read"), node.type()),
    node.shape(),
  );
}

function range(node: Node): Value {
  const [start, delta] = [0, 2].map((index) => reshape(node.input(index), [])) as [Value, Value];
  const steps = times(cast(coordinate(node.extent(0)), node.type()), delta);
  return plus(steps, start);
}

function oneHot(node: Node): Value {
  const shape = node.shape();
  const axis = node.context.axis(node.attributes.integer("axis", -1), shape.length);
  const depth = entry(shape, axis);
  const given = reshape(cast(node.input(0), "i64"), shape.with(axis, 1));
  const hot = apply("where", apply("lt", given, 0), plus(given, scalar(depth, "i64")), given);
  const isHot = apply("eq", hot, cast(coordinate(depth, axis, shape.length), "i64"));
  const values = flattened(node.input(2));
  return apply("where", isHot, select(values, 0, 1), select(values, 0, 0));
}

function triangle(node: Node): Value {
  const x = node.input(0);
  const diagonal = apply(
    "sub",
    coordinate(node.extent(-1), 1, 2),
    coordinate(node.extent(-2), 0, 2),
  );
  const k = node.optional(1);
  const bound = k ? reshape(cast(k, "i32"), []) : 0;
  return apply(
    "where",
    apply(node.attributes.flag("upper", true) ? "ge" : "le", diagonal, bound),
    x,
    0,
  );
}

export const generationLowerings: Lowerings = {
  Constant: operator("value value_float value_floats value_int value_ints", longList),
  ConstantOfShape: operator("value", filled),
  Shape: operator("start end", extents),
  Size: operator("", (node) => scalar(product(node.context.shape(0)), "i64")),
  Range: operator("stash_type", range),
  OneHot: operator("axis", oneHot),
  Trilu: operator("upper", triangle),
};
