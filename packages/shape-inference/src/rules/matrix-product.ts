/* The shape and the work of NumPy's matmul, which many operators build on. */
import { multiply, product } from "../extent/arithmetic.js";
import type { Extent } from "../extent/expression.js";
import type { NodeContext } from "../infer/node-context.js";
import type { Shape } from "../tensor.js";
import type { Operand, ProductWork } from "../work.js";
import { entry } from "./common.js";

/** An operand with its shape as stored. */
export interface Factor extends Operand {
  readonly shape: Shape;
}

export interface MatrixProduct {
  readonly shape: Shape;
  readonly work: () => ProductWork;
}

export const factor = (node: NodeContext, index: number, transposed = false): Factor => ({
  shape: node.shape(index),
  dtype: node.type(index),
  transposed,
});

const isOne = (extent: Extent): boolean => extent === 1;

/** The last two extents as they are multiplied. A vector is a row on the left, else a column. */
function matrixOf({ shape, transposed }: Factor, side: "left" | "right"): [Extent, Extent] {
  if (shape.length === 1) return side === "left" ? [1, entry(shape, 0)] : [entry(shape, 0), 1];
  const [rows, columns] = [entry(shape, -2), entry(shape, -1)];
  return transposed ? [columns, rows] : [rows, columns];
}

export function matrixProduct(node: NodeContext, left: Factor, right: Factor): MatrixProduct {
  if (left.shape.length === 0 || right.shape.length === 0) node.fail("a scalar is not a matrix");
  const [rows, leftDepth] = matrixOf(left, "left");
  const [rightDepth, columns] = matrixOf(right, "right");
  const depth = node.same(leftDepth, rightDepth, "the inner extents");
  const [leftBatch, rightBatch] = [left.shape.slice(0, -2), right.shape.slice(0, -2)];
  const batch = node.broadcast(leftBatch, rightBatch);
  const shape = [
    ...batch,
    ...(left.shape.length > 1 ? [rows] : []),
    ...(right.shape.length > 1 ? [columns] : []),
  ];

  function work(): ProductWork {
    // The innermost batch axes over which the right matrix is shared are just more rows.
    const varying = rightBatch.findLastIndex((extent) => !isOne(extent));
    const shared = varying < 0 ? batch.length : rightBatch.length - 1 - varying;
    const kept = batch.length - (left.transposed ? 0 : shared);
    const operand = ({ shape: stored, transposed, ...rest }: Factor): Operand => ({
      ...rest,
      transposed: transposed && stored.length > 1,
      shared: stored.slice(0, -2).every(isOne),
    });
    return {
      kind: "product",
      rows: multiply(product(batch.slice(kept)), rows),
      columns,
      depth,
      batch: product(batch.slice(0, kept)),
      left: operand(left),
      right: operand(right),
    };
  }
  return { shape, work };
}
