import type { DataType } from "../data-type.js";
import type { Extent } from "../extent/expression.js";
import type { NodeContext } from "../infer/node-context.js";
import type { Rule, Rules, ShapeRule } from "../rule.js";
import type { Shape, Values } from "../tensor.js";

/** One rule for each of the operators, whose names are separated by white space. */
export const forEach = (names: string, rule: Rule): Rules =>
  Object.fromEntries(
    names
      .trim()
      .split(/\s+/)
      .map((name) => [name, rule]),
  );

const mapRules = (rules: Rules, change: (name: string, rule: Rule) => [string, Rule]): Rules =>
  Object.fromEntries(Object.entries(rules).map(([name, rule]) => change(name, rule)));

/** Marks operators that only move, make or describe data. */
export const withoutFlops = (rules: Rules): Rules =>
  mapRules(rules, (name, rule) => [name, { flops: () => 0, ...rule }]);

/** The costs of an operator that only steers: its subgraphs' nodes have their own. */
export const costless = { flops: (): Extent => 0, bytes: (): Extent => 0 };

export const inMicrosoftDomain = (rules: Rules): Rules =>
  mapRules(rules, (name, rule) => [`com.microsoft.${name}`, rule]);

export const likeInput: ShapeRule = { shapes: (node) => [node.shape(0)] };

export const ofType = (...types: DataType[]): Pick<ShapeRule, "types"> => ({ types: () => types });

export const typeOfInput = (index: number): Pick<ShapeRule, "types"> => ({
  types: (node) => [node.type(index)],
});

export const typeFromAttribute = (name: string, fallback?: DataType): Pick<ShapeRule, "types"> => ({
  types: (node) => [node.attributes.dataType(name, fallback ?? node.type(0))],
});

/** An input's shape of a fixed rank, as a tuple. */
export const shape2 = (node: NodeContext, index: number): readonly [Extent, Extent] =>
  node.shape(index, 2) as [Extent, Extent];

export const shape3 = (node: NodeContext, index: number): readonly [Extent, Extent, Extent] =>
  node.shape(index, 3) as [Extent, Extent, Extent];

export const shape4 = (
  node: NodeContext,
  index: number,
): readonly [Extent, Extent, Extent, Extent] =>
  node.shape(index, 4) as [Extent, Extent, Extent, Extent];

export function shapeOfRankAtLeast(node: NodeContext, index: number, rank: number): Shape {
  const shape = node.shape(index);
  return shape.length >= rank ? shape : node.fail(`input ${index} needs rank ${rank} or more`);
}

/** An entry of a list whose length has been checked. */
export const entry = <Item>(list: readonly Item[], index: number): Item => list.at(index) as Item;

export const indices = (count: number): number[] =>
  Array.from({ length: count }, (_, index) => index);

/** The values of an input as extents, with a fresh symbol for each that is unknown. */
export const extentsFrom = (node: NodeContext, index: number): Shape =>
  node.values(index).map((value) => value ?? node.fresh());

/** A list that early opsets give as an attribute and later ones as an input; undefined if absent. */
export function listOperand(node: NodeContext, name: string, index: number): Values | undefined {
  if (node.has(index)) return node.values(index);
  return node.attributes.has(name) ? node.attributes.integers(name) : undefined;
}

export function requireLength<List extends readonly unknown[]>(
  node: NodeContext,
  what: string,
  list: List,
  length: number,
): List {
  if (list.length !== length) node.fail(`${what} must have ${length} entries, not ${list.length}`);
  return list;
}

export const axisAttribute = (node: NodeContext, rank: number, fallback?: number): number =>
  node.axis(node.attributes.integer("axis", fallback), rank);

/** The shape with new extents along the axes, computed from the old ones. */
export function mapAxes(
  shape: Shape,
  axes: readonly number[],
  change: (extent: Extent, position: number) => Extent,
): Shape {
  return shape.map((extent, axis) =>
    axes.includes(axis) ? change(extent, axes.indexOf(axis)) : extent,
  );
}
