import { multiply, product } from "../extent/arithmetic.js";
import type { Extent } from "../extent/expression.js";
import { workFlops } from "../infer/cost.js";
import type { NodeContext } from "../infer/node-context.js";
import type { Rules } from "../rule.js";
import type { ProductWork } from "../work.js";
import { entry, indices, requireLength } from "./common.js";

/** An equation with its ellipses spelt out, as one label for each axis. */
export interface Contraction {
  readonly operands: readonly (readonly string[])[];
  readonly result: readonly string[];
  readonly extents: ReadonlyMap<string, Extent>;
}

const ellipsis = "...";

function labelsOf(
  node: NodeContext,
  term: string,
  ellipsisRank: (letters: number) => number,
): string[] {
  if (!/^[A-Za-z]*(\.\.\.)?[A-Za-z]*$/.test(term)) node.fail(`"${term}" is not a valid term`);
  const [before = "", after] = term.split(ellipsis);
  if (after === undefined) return [...before];
  // Counted from the right, so that ellipses of different ranks broadcast.
  const hidden = indices(Math.max(ellipsisRank(before.length + after.length), 0)).reverse();
  return [...before, ...hidden.map(String), ...after];
}

export function contraction(node: NodeContext): Contraction {
  const equation = node.attributes.string("equation").replace(/\s/g, "");
  const [left = "", right] = equation.split("->");
  const terms = requireLength(node, "the equation", left.split(","), node.inputs.length);
  const operands = terms.map((term, index) =>
    labelsOf(node, term, (letters) => node.shape(index).length - letters),
  );
  const extents = new Map<string, Extent>();
  const uses = new Map<string, number>();
  operands.forEach((labels, index) => {
    node.shape(index, labels.length).forEach((extent, axis) => {
      const label = entry(labels, axis);
      extents.set(label, entry(node.broadcast([extents.get(label) ?? 1], [extent]), 0));
      uses.set(label, (uses.get(label) ?? 0) + 1);
    });
  });
  const letters = [...uses.keys()].filter((label) => /\D/.test(label));
  const implicit =
    ellipsis +
    letters
      .filter((label) => uses.get(label) === 1)
      .sort()
      .join("");
  const result = labelsOf(node, right ?? implicit, () => uses.size - letters.length);
  const stray = result.find((label) => !extents.has(label));
  if (stray) node.fail(`the result's label ${stray} is in no operand`);
  return { operands, result, extents };
}

function asProduct(node: NodeContext): ProductWork[] {
  if (node.inputs.length !== 2) return [];
  const { operands, result, extents } = contraction(node);
  // An operand that is broadcast along a label does not really have it.
  const [left = [], right = []] = operands.map((labels, index) =>
    labels.filter((label, axis) => node.extent(index, axis) !== 1 || extents.get(label) === 1),
  );
  const labels = (inLeft: boolean, inRight: boolean, inResult: boolean): string[] =>
    [...extents.keys()].filter(
      (label) =>
        left.includes(label) === inLeft &&
        right.includes(label) === inRight &&
        result.includes(label) === inResult,
    );
  const size = (group: string[]): Extent => product(group.map((label) => extents.get(label) ?? 1));
  const [rows, columns] = [labels(true, false, true), labels(false, true, true)];
  const summed = labels(true, true, false);
  const isElementwise = summed.length === 0 && (rows.length === 0 || columns.length === 0);
  if (isElementwise) return [];
  return [
    {
      kind: "product",
      rows: size(rows),
      columns: size(columns),
      depth: size(summed),
      batch: size(labels(true, true, true)),
      left: { dtype: node.type(0), transposed: rows.includes(entry(left, -1)) },
      right: { dtype: node.type(1), transposed: summed.includes(entry(right, -1)) },
    },
  ];
}

export const einsumRules: Rules = {
  Einsum: {
    shapes(node) {
      const { result, extents } = contraction(node);
      return [result.map((label) => extents.get(label) ?? 1)];
    },
    work: asProduct,
    flops(node) {
      const [work] = asProduct(node);
      if (work) return workFlops(work);
      return multiply(node.inputs.length, product([...contraction(node).extents.values()]));
    },
  },
};
