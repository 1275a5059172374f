/* Einsum as a chain of batched products, from left to right. */
import { contraction } from "@kernelpick/shape-inference/stepwise";
import { add, type Extent, entry, product, type Shape } from "../extents.js";
import { times } from "../graph/formulas.js";
import { matmul, reduce } from "../graph/kernels.js";
import type { Value } from "../graph/value.js";
import { expand, moveAxis, narrow, reshape, transpose } from "../graph/views.js";
import { type Lowerings, type Node, operator } from "./node.js";

/** A tensor with a label for each axis. */
interface Term {
  readonly value: Value;
  readonly labels: readonly string[];
}

/** Takes the diagonal wherever a label is repeated. */
function withoutRepeats({ value, labels }: Term): Term {
  const again = labels.findIndex((label, axis) => labels.indexOf(label) < axis);
  if (again < 0) return { value, labels };
  const label = entry(labels, again);
  const square = moveAxis(moveAxis(value, again, -1), labels.indexOf(label), -1);
  const side = entry(square.shape, -1);
  const flat = reshape(square, [...square.shape.slice(0, -2), product([side, side])]);
  const stride = add(side, 1);
  const others = labels.toSpliced(again, 1).toSpliced(labels.indexOf(label), 1);
  return withoutRepeats({ value: narrow(flat, -1, 0, side, stride), labels: [...others, label] });
}

/** Sums over the labels that nothing later has. */
function keeping({ value, labels }: Term, wanted: readonly string[]): Term {
  const axes = labels.flatMap((label, axis) => (wanted.includes(label) ? [] : axis));
  if (axes.length === 0) return { value, labels };
  const shape = value.shape.filter((_, axis) => !axes.includes(axis));
  return {
    value: reshape(reduce(value, "sum", axes), shape),
    labels: labels.filter((label) => wanted.includes(label)),
  };
}

const arranged = ({ value, labels }: Term, order: readonly string[]): Value =>
  transpose(
    value,
    order.map((label) => labels.indexOf(label)),
  );

function einsum(node: Node): Value {
  const { operands, result, extents } = contraction(node.context);
  const shapeOf = (labels: readonly string[]): Shape =>
    labels.map((label): Extent => extents.get(label) ?? 1);
  const terms = operands.map((labels, index) =>
    withoutRepeats({ value: expand(node.input(index), shapeOf(labels)), labels }),
  );
  const last = terms.reduce((earlier, term, index) => {
    const later = [...result, ...operands.slice(index + 1).flat()];
    const left = keeping(earlier, [...later, ...term.labels]);
    const right = keeping(term, [...later, ...left.labels]);
    const common = left.labels.filter((label) => right.labels.includes(label));
    const batch = common.filter((label) => later.includes(label));
    const summed = common.filter((label) => !later.includes(label));
    const [rows, columns] = [left, right].map(({ labels }) =>
      labels.filter((label) => !common.includes(label)),
    ) as [string[], string[]];
    const matrices = (of: Term, down: string[], across: string[]): Value =>
      reshape(arranged(of, [...batch, ...down, ...across]), [
        ...shapeOf(batch),
        product(shapeOf(down)),
        product(shapeOf(across)),
      ]);
    const [a, b] = [matrices(left, rows, summed), matrices(right, summed, columns)];
    const labels = [...batch, ...rows, ...columns];
    return {
      value: reshape(summed.length > 0 ? matmul(a, b) : times(a, b), shapeOf(labels)),
      labels,
    };
  });
  return arranged(keeping(last, result), result);
}

export const einsumLowerings: Lowerings = { Einsum: operator("equation", einsum) };
