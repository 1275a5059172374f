import { giveUp } from "../errors.js";
import { multiply } from "../extent/arithmetic.js";
import { toInteger } from "../extent/real.js";
import type { NodeContext } from "../infer/node-context.js";
import type { Rules, ShapeRule } from "../rule.js";
import { isNumeric, type Shape, type Values } from "../tensor.js";
import { elementAt, elementCount, tabulate } from "../values.js";
import {
  axisAttribute,
  entry,
  forEach,
  likeInput,
  shapeOfRankAtLeast,
  typeOfInput,
  withoutFlops,
} from "./common.js";
import { partialReadBytes } from "./slicing.js";

/** An index into an axis of the first input, which has values and so a shape of numbers. */
function checkedIndex(node: NodeContext, index: Values[number], axis: number): number {
  const extent = node.extent(0, axis);
  if (typeof index !== "number" || typeof extent !== "number") giveUp();
  if (index < -extent || index >= extent) {
    node.fail(`index ${index} is out of range for extent ${extent}`);
  }
  return index < 0 ? index + extent : index;
}

function gatheredShape(node: NodeContext, givenAxis: number): Shape {
  const shape = node.shape(0);
  return shape.toSpliced(node.axis(givenAxis, shape.length), 1, ...node.shape(1));
}

const gather: ShapeRule = {
  shapes: (node) => [gatheredShape(node, node.attributes.integer("axis", 0))],
  values(node, shape) {
    if (!node.input(0).values) return undefined;
    const axis = axisAttribute(node, node.shape(0).length, 0);
    const indexRank = node.shape(1).length;
    return tabulate(shape, (position) => {
      const index = elementAt(node.input(1), position.slice(axis, axis + indexRank));
      const source = position.toSpliced(axis, indexRank, checkedIndex(node, index, axis));
      return elementAt(node.input(0), source);
    });
  },
  bytes: partialReadBytes,
};

const gatherElements: ShapeRule = {
  shapes: (node) => [node.shape(1, node.input(0).shape?.length)],
  values(node, shape) {
    const { shape: source, values } = node.input(0);
    if (!values || !isNumeric(source)) return undefined;
    const axis = axisAttribute(node, shape.length, 0);
    return tabulate(shape, (position) => {
      const at = position.with(axis, checkedIndex(node, elementAt(node.input(1), position), axis));
      return elementAt(
        node.input(0),
        at.map((index, other) => checkedIndex(node, index, other)),
      );
    });
  },
  bytes: partialReadBytes,
};

function gatherNdShape(node: NodeContext): Shape {
  const [data, tuples] = [node.shape(0), shapeOfRankAtLeast(node, 1, 1)];
  const depth = entry(tuples, -1);
  if (typeof depth !== "number") giveUp();
  const indexed = node.attributes.integer("batch_dims", 0) + depth;
  if (indexed > data.length || indexed < depth) node.fail(`${indexed} axes cannot be indexed`);
  return [...tuples.slice(0, -1), ...data.slice(indexed)];
}

/** Exporters write `sizes[i] = n` this way. */
function scatterNdValues(node: NodeContext, shape: readonly number[]): Values | undefined {
  if (!node.input(1).values || node.attributes.string("reduction", "none") !== "none") return;
  const [tuples, updates, depth] = [node.values(1), node.values(2), node.extent(1, -1)];
  if (typeof depth !== "number" || depth === 0) return undefined;
  const values = [...node.values(0)];
  const width = elementCount(shape.slice(depth));
  for (let tuple = 0; tuple * depth < tuples.length; tuple++) {
    let offset = 0;
    for (let axis = 0; axis < depth; axis++) {
      const index = checkedIndex(node, tuples[tuple * depth + axis], axis);
      offset = offset * entry(shape, axis) + index;
    }
    for (let index = 0; index < width; index++) {
      values[offset * width + index] = updates[tuple * width + index];
    }
  }
  return values;
}

const oneHot: ShapeRule = {
  needsValues: [1],
  ...typeOfInput(2),
  shapes(node) {
    const [shape, depth] = [node.shape(0), node.scalar(1)];
    const extent = depth === undefined ? node.fresh() : toInteger("trunc", depth);
    return [shape.toSpliced(axisAttribute(node, shape.length + 1, -1), 0, extent)];
  },
};

const gatherBlockQuantized: ShapeRule = {
  ...typeOfInput(2),
  shapes(node) {
    const shape = gatheredShape(node, node.attributes.integer("gather_axis", 0));
    // Bytes hold several values along the last axis; the 4-bit types count them already.
    const perElement = node.type(0) === "UINT8" ? 8 / node.attributes.positive("bits", 4) : 1;
    if (shape.length === 0 || !Number.isInteger(perElement)) giveUp();
    return [shape.with(-1, multiply(entry(shape, -1), perElement))];
  },
  bytes: partialReadBytes,
};

export const indexingRules: Rules = withoutFlops({
  Gather: gather,
  GatherElements: gatherElements,
  GatherND: { shapes: (node) => [gatherNdShape(node)], bytes: partialReadBytes },
  ScatterND: { ...likeInput, values: scatterNdValues },
  ...forEach("ReverseSequence Scatter ScatterElements TensorScatter Trilu", likeInput),
  OneHot: oneHot,
  "com.microsoft.GatherBlockQuantized": gatherBlockQuantized,
  "com.microsoft.Trilu": likeInput,
});
