import { giveUp } from "../errors.js";
import { add, multiply, subtract, sum } from "../extent/arithmetic.js";
import { ceilDivide } from "../extent/division.js";
import type { Extent } from "../extent/expression.js";
import type { NodeContext } from "../infer/node-context.js";
import { limits } from "../limits.js";
import type { Rules, WholeRule } from "../rule.js";
import {
  commonSequence,
  instantiate,
  itemPattern,
  type Pattern,
  type Sequence,
  type Tensor,
} from "../tensor.js";
import { axisAttribute, entry, indices, ofType, withoutFlops } from "./common.js";
import { joinedShape } from "./joining.js";

export const sequenceInput = (node: NodeContext, index = 0): Sequence =>
  node.input(index).sequence ?? {};

export const lengthOf = ({ items, length }: Sequence): Extent | undefined =>
  items?.length ?? length;

const ofItems = (items: readonly Tensor[]): Sequence =>
  items.length <= limits.sequenceItems
    ? { items }
    : { common: itemPattern({ items }), length: items.length };

/** The index that input `index` gives, or else the last allowed; undefined if it is unknown. */
function positionIn(
  node: NodeContext,
  items: readonly Tensor[],
  index: number,
  last: number,
): number | undefined {
  const position = node.has(index) ? node.scalar(index) : last;
  if (typeof position !== "number") return undefined;
  if (position < -items.length || position > last) {
    node.fail(`position ${position} is out of range for ${items.length} items`);
  }
  return position < 0 ? position + items.length : position;
}

/** The sequence with one item inserted, or with one removed if none is given. */
function edited(node: NodeContext, positionIndex: number, item?: Tensor): Sequence {
  const sequence = sequenceInput(node);
  const { items } = sequence;
  const position = items && positionIn(node, items, positionIndex, items.length - (item ? 0 : 1));
  if (items && position !== undefined) {
    return ofItems(item ? items.toSpliced(position, 0, item) : items.toSpliced(position, 1));
  }
  const length = lengthOf(sequence);
  return {
    ...commonSequence(sequence, { items: item ? [item] : [] }),
    length: length === undefined ? undefined : add(length, item ? 1 : -1),
  };
}

function itemAt(node: NodeContext): Tensor {
  const sequence = sequenceInput(node);
  const { items } = sequence;
  const position = items && positionIn(node, items, 1, items.length - 1);
  if (items && position !== undefined) return entry(items, position);
  return instantiate(itemPattern(sequence) ?? {}, node);
}

function splitToSequence(node: NodeContext): Sequence {
  const { dtype, shape } = node.input(0);
  if (!shape) return { common: { dtype } };
  const axis = axisAttribute(node, shape.length, 0);
  const extent = entry(shape, axis);
  const piece = (size: Extent): Tensor => ({ dtype, shape: shape.with(axis, size) });
  const uneven: Pattern = { dtype, shape: shape.map((other, at) => (at === axis ? null : other)) };
  if (!node.has(1)) {
    const keeps = node.attributes.flag("keepdims", true);
    const item = keeps ? piece(1) : { dtype, shape: shape.toSpliced(axis, 1) };
    const isListed = typeof extent === "number" && extent <= limits.sequenceItems;
    return isListed ? { items: indices(extent).map(() => item) } : { common: item, length: extent };
  }
  if (node.shape(1).length > 0) {
    const sizes = node.values(1).map((size) => size ?? node.fresh());
    node.same(sum(sizes), extent, "the parts' sum and the extent");
    return ofItems(sizes.map(piece));
  }
  const size = node.scalar(1);
  if (size === undefined) return { common: uneven };
  const length = ceilDivide(extent, size);
  if (typeof length !== "number" || length > limits.sequenceItems)
    return { common: uneven, length };
  const last = subtract(extent, multiply(size, length - 1));
  return { items: indices(length).map((index) => piece(index < length - 1 ? size : last)) };
}

function concatenated(node: NodeContext): Tensor {
  const sequence = sequenceInput(node);
  const { dtype, shape } = itemPattern(sequence) ?? giveUp();
  const stacks = node.attributes.flag("new_axis");
  if (sequence.items && !stacks) {
    const parts = sequence.items.map((item) => item.shape);
    return { dtype, shape: joinedShape(node, parts, node.attributes.integer("axis")) };
  }
  if (!shape) return { dtype };
  const axis = axisAttribute(node, shape.length + Number(stacks));
  const length = lengthOf(sequence) ?? node.fresh();
  const each = stacks ? 1 : entry(shape, axis);
  const joined = shape.toSpliced(
    axis,
    stacks ? 0 : 1,
    each === null ? null : multiply(each, length),
  );
  return instantiate({ dtype, shape: joined }, node);
}

const givingSequence = (
  find: (node: NodeContext) => Sequence,
  needsValues?: number[],
): WholeRule => ({ needsValues, outputs: (node) => [{ sequence: find(node) }] });

export const sequenceRules: Rules = withoutFlops({
  SequenceEmpty: givingSequence(() => ({ items: [] })),
  SequenceConstruct: givingSequence((node) =>
    ofItems(node.inputs.map((_, index) => node.input(index))),
  ),
  SequenceInsert: givingSequence((node) => edited(node, 2, node.input(1)), [2]),
  SequenceErase: givingSequence((node) => edited(node, 1), [1]),
  SplitToSequence: givingSequence(splitToSequence, [1]),
  SequenceAt: { needsValues: [1], outputs: (node) => [itemAt(node)] },
  ConcatFromSequence: { outputs: (node) => [concatenated(node)] },
  SequenceLength: {
    ...ofType("INT64"),
    shapes: () => [[]],
    values: (node) => [lengthOf(sequenceInput(node))],
  },
  // An optional is described by what it holds, if it holds anything.
  Optional: {
    outputs: (node) => [
      node.inputs[0] ??
        node.frame.session.declaredTensor(node.attributes.declaredType("type"), node),
    ],
  },
  OptionalGetElement: { outputs: (node) => [node.input(0)] },
  OptionalHasElement: {
    ...ofType("BOOL"),
    shapes: () => [[]],
    values: (node) => [node.has(0) ? undefined : 0],
  },
});
