import { type AttentionProblem, attentionSchema } from "@kernelpick/problem-key";
import type { StorageType } from "../../check.js";
import type { Operand, Work } from "../../family.js";
import { storageBytes } from "../../storage.js";

export const tensors = ["q", "k", "v", "o"] as const;
export type Tensor = (typeof tensors)[number];

/** One of a tensor's axes, in its buffer. */
export interface Span {
  readonly extent: number;
  readonly stride: number;
}

/** Where a tensor's rows lie. A row is `width` neighbouring elements. */
export interface Layout {
  readonly offset: number;
  readonly width: number;
  readonly token: Span;
  readonly head: Span;
  readonly batch: Span;
}

/** The fields that hold each tensor's extents. */
export const extentFields = {
  q: { width: "headSize", token: "queries", head: "heads" },
  k: { width: "headSize", token: "keys", head: "kvHeads" },
  v: { width: "valueSize", token: "keys", head: "kvHeads" },
  o: { width: "valueSize", token: "queries", head: "heads" },
} as const;

export function layoutOf(problem: AttentionProblem, tensor: Tensor): Layout {
  const { width, token, head } = extentFields[tensor];
  return {
    offset: problem[`${tensor}Offset`],
    width: problem[width],
    token: { extent: problem[token], stride: problem[`${tensor}TokenStride`] },
    head: { extent: problem[head], stride: problem[`${tensor}HeadStride`] },
    batch: { extent: problem.batch, stride: problem[`${tensor}BatchStride`] },
  };
}

/** An axis along which the mask is broadcast has one position. */
export function maskLayoutOf(problem: AttentionProblem): Layout {
  const span = (extent: number, stride: number): Span => ({
    extent: stride === 0 ? Math.min(1, extent) : extent,
    stride,
  });
  return {
    offset: problem.maskOffset,
    width: problem.keys,
    token: span(problem.queries, problem.maskQueryStride),
    head: span(problem.heads, problem.maskHeadStride),
    batch: span(problem.batch, problem.maskBatchStride),
  };
}

export function countRows({ token, head, batch }: Layout): number {
  return token.extent * head.extent * batch.extent;
}

/** Elements from the buffer's start to the tensor's last. */
function lengthOf(layout: Layout): number {
  if (countRows(layout) * layout.width === 0) return 0;
  const { offset, width, token, head, batch } = layout;
  return [token, head, batch].reduce(
    (length, { extent, stride }) => length + (extent - 1) * stride,
    offset + width,
  );
}

function laidOut(problem: AttentionProblem): { name: string; type: StorageType; of: Layout }[] {
  const { type, mask, maskType } = problem;
  return [
    ...tensors.map((name) => ({ name, type, of: layoutOf(problem, name) })),
    ...(mask === "none" ? [] : [{ name: "mask", type: maskType, of: maskLayoutOf(problem) }]),
  ];
}

export function attentionOperands(problem: AttentionProblem): Operand[] {
  const operands = laidOut(problem).map(
    ({ name, type, of }): Operand => ({
      name,
      type,
      length: lengthOf(of),
      access: name === "o" ? "write" : "read",
    }),
  );
  if (!problem.lengths) return operands;
  return [...operands, { name: "lengths", type: "i32", length: problem.batch, access: "read" }];
}

export function attentionWork(problem: AttentionProblem): Work {
  const { keys, queries, window } = problem;
  // Keys behind every query's window need not be read.
  const seen = { ...problem, keys: window > 0 ? Math.min(keys, queries + window - 1) : keys };
  const bytes = laidOut(seen).map(({ type, of }) => countRows(of) * of.width * storageBytes[type]);
  return {
    flops: attentionSchema.flops(problem) ?? 0,
    bytes: bytes.reduce((sum, part) => sum + part),
  };
}
