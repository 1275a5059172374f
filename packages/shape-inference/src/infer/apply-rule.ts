import { attempt } from "../errors.js";
import { type Extent, isInteger, knownAtLeast, lowOf } from "../extent/expression.js";
import { limits } from "../limits.js";
import type { Rule, ShapeRule } from "../rule.js";
import { formatShape, isNumeric, type Shape, type Tensor } from "../tensor.js";
import { elementCount, isFollowed } from "../values.js";
import type { NodeContext } from "./node-context.js";

/** The outputs of a node, as far as its rule can tell. */
export function applyRule(rule: Rule, node: NodeContext): readonly Tensor[] {
  for (const index of rule.needsValues ?? []) {
    const unread = node.inputs[index]?.unread;
    if (unread) node.frame.warnings.add(`node "${node.name}" needs the values of ${unread}`);
  }
  if (!("outputs" in rule)) return applySteps(rule, node);
  const outputs = attempt(() => rule.outputs(node)) ?? [];
  for (const { shape } of outputs) if (shape) checkedShape(shape, node);
  if (outputs.length === node.outputCount) return outputs;
  return node.source.outputs.map((_, index) => outputs[index] ?? {});
}

function applySteps(rule: ShapeRule, node: NodeContext): Tensor[] {
  const types = rule.types ? attempt(() => rule.types?.(node)) : [];
  const shapes = attempt(() => rule.shapes(node));
  return node.source.outputs.map((_, index) => {
    const dtype = !types || index < types.length ? types?.[index] : node.type(0);
    const found = shapes?.[index];
    const shape = found && checkedShape(found, node);
    if (!rule.values || !isNumeric(shape) || !isFollowed(dtype, shape)) return { dtype, shape };
    if (!node.frame.session.affordsValues(elementCount(shape))) return { dtype, shape };
    const values = attempt(() => rule.values?.(node, shape, index));
    if (isNumeric(values)) return { dtype, shape, values };
    const unread = node.inputs.find((input) => input?.unread)?.unread;
    const isAnyKnown = values?.some((value) => value !== undefined);
    return { dtype, shape, values: isAnyKnown ? values : undefined, unread };
  });
}

const isPossible = (extent: Extent): boolean =>
  typeof extent === "number"
    ? Number.isSafeInteger(extent) && extent >= 0
    : isInteger(extent) && extent.high >= 0;

/** Rejects impossible extents. The others are not negative if the node runs, which is noted. */
function checkedShape(shape: Shape, node: NodeContext): Shape {
  if (shape.length > limits.rank) {
    node.fail(`rank ${shape.length} is over the limit of ${limits.rank}`);
  }
  if (!shape.every(isPossible)) {
    node.fail(`the output would have the impossible shape ${formatShape(shape)}`);
  }
  const isNoted = shape.every((extent) => lowOf(extent) >= 0);
  return isNoted ? shape : shape.map((extent) => knownAtLeast(extent, 0));
}
