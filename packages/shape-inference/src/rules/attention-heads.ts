/* What every form of scaled dot-product attention has in common. */
import type { DataType } from "../data-type.js";
import { multiply } from "../extent/arithmetic.js";
import { floorDivide } from "../extent/division.js";
import type { Extent } from "../extent/expression.js";
import type { Shape } from "../tensor.js";
import type { ProductWork } from "../work.js";

export interface Heads {
  readonly batch: Extent;
  readonly queryHeads: Extent;
  readonly keyHeads: Extent;
  readonly queries: Extent;
  /** With those from the past. */
  readonly keys: Extent;
  readonly keySize: Extent;
  readonly valueSize: Extent;
}

export const mergedOutput = ({ batch, queries, queryHeads, valueSize }: Heads): Shape => [
  batch,
  queries,
  multiply(queryHeads, valueSize),
];

/** The caches of keys and of values, then the scores. */
export function cachesAndScores(heads: Heads, capacity = heads.keys): [Shape, Shape, Shape] {
  const { batch, queryHeads, keyHeads, queries, keys, keySize, valueSize } = heads;
  return [
    [batch, keyHeads, capacity, keySize],
    [batch, keyHeads, capacity, valueSize],
    [batch, queryHeads, queries, keys],
  ];
}

/** Queries times keys, then scores times values. Heads that share keys are rows of one product. */
export function attentionWork(heads: Heads, dtype: DataType | undefined): ProductWork[] {
  const { batch, queryHeads, keyHeads, queries, keys, keySize, valueSize } = heads;
  const shared = {
    kind: "product",
    rows: multiply(floorDivide(queryHeads, keyHeads), queries),
    batch: multiply(batch, keyHeads),
    left: { dtype },
    note: "one product of a fused attention",
  } as const;
  return [
    { ...shared, columns: keys, depth: keySize, right: { dtype, transposed: true } },
    { ...shared, columns: valueSize, depth: keys, right: { dtype } },
  ];
}
