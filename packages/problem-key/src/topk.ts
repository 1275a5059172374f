import { isBlockQuantised, isComplex, typeSpellings } from "./element-type.js";
import { FieldReader, type Fields, spellings } from "./fields.js";
import type { Operation } from "./operation.js";
import type { TopkProblem } from "./problem.js";
import { ProblemError } from "./problem-error.js";

const names = spellings("rows", "n", "k", "inner", "type", "largest");
const orderedTypes = new Map(
  [...typeSpellings].filter(([, type]) => !isComplex(type) && !isBlockQuantised(type)),
);

/** A TopK in its canonical form. Only `n` and `k` are required. */
export function topk(fields: Fields): TopkProblem {
  const read = new FieldReader("topk", names, fields);
  const n = read.size("n", 0);
  const k = read.size("k", 0);
  if (k > n) throw new ProblemError(`k=${k} is more than the n=${n} values to choose from`);
  return {
    op: "topk",
    rows: read.size("rows", 0, 1),
    n,
    k,
    inner: read.size("inner", 0, 1),
    type: read.choice("type", orderedTypes, "f32"),
    largest: read.flag("largest", true),
  };
}

export const topkOperation: Operation<TopkProblem> = {
  names,
  make: topk,
  change: (problem: TopkProblem, changes: Fields): TopkProblem => topk({ ...problem, ...changes }),
  // Every value is compared at least once.
  flops: ({ rows, n, inner }: TopkProblem): number => rows * n * inner,
};
