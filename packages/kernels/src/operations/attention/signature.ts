/** What every attention kernel compiles in, and the sizes that all of them take at run time. */
import { and, equal, multipleOf, type Predicate, satisfies } from "@kernelpick/predicates";
import type { AttentionProblem } from "@kernelpick/problem-key";
import { extentFields, type Tensor, tensors } from "./operands.js";

const compiledFields = ["type", "headSize", "valueSize", "mask", "maskType", "lengths"] as const;

export type Signature = Pick<AttentionProblem, (typeof compiledFields)[number]> & {
  readonly capped: boolean;
};

export function signatureOf(problem: AttentionProblem): Signature {
  const { type, headSize, valueSize, mask, maskType, lengths, softCap } = problem;
  return { type, headSize, valueSize, mask, maskType, lengths, capped: softCap > 0 };
}

export function matchesSignature(signature: Signature): Predicate {
  return and(
    ...compiledFields.map((field) => equal(field, signature[field])),
    satisfies(signature.capped ? "softCap > 0" : "softCap == 0"),
  );
}

export const placementKinds = ["Offset", "BatchStride", "HeadStride", "TokenStride"] as const;

export const maskPlacement = ["maskOffset", "maskBatchStride", "maskHeadStride", "maskQueryStride"];

const alignedFields = [
  ...(["headSize", "valueSize"] as const),
  ...tensors.flatMap((tensor) => placementKinds.map((kind) => `${tensor}${kind}` as const)),
];

/** Whether every row of q, k, v and o is whole vectors of this many elements. */
export function isAligned(problem: AttentionProblem, vector: number): boolean {
  return alignedFields.every((field) => problem[field] % vector === 0);
}

export function alignedTo(vector: number): Predicate {
  return and(...alignedFields.map((field) => multipleOf(field, vector)));
}

/** An expression for the elements from a buffer's start to its tensor's end. */
export function reachOf(tensor: Tensor | "mask"): string {
  const isMask = tensor === "mask";
  const { width, token, head } = isMask
    ? { ...extentFields.q, width: "keys" }
    : extentFields[tensor];
  const tokenStride = isMask ? "maskQueryStride" : `${tensor}TokenStride`;
  return `(${tensor}Offset + (batch - 1) * ${tensor}BatchStride + (${head} - 1) * ${tensor}HeadStride + (${token} - 1) * ${tokenStride} + ${width})`;
}

/**
 * The causal mask and the window, as how far before and after its own position a query sees. They
 * reach the kernel at run time, so one kernel serves every such mask.
 */
export const visibility = {
  behind: "min(window - 1, keys) if window else keys",
  ahead: "0 if causal else (min(window - 1, queries) if window else queries)",
} as const;

export const scaleExpression = "(scale if scale else 1 / sqrt(headSize))";

/**
 * An additive mask is raised to `lowest`, unless it is minus infinity. A running maximum starts at
 * `start`, and a hidden score is at most `hidden`. So no infinity is ever subtracted from another,
 * and a row masked by a type's lowest number is averaged evenly, as other runtimes do it.
 */
export const scoreFloors = { lowest: "-1e30", start: "-2e30", hidden: "-3e30" } as const;

/**
 * The GPUs raise 2 to their scores, so these fold in log₂ e. A score is its product times `factor`;
 * a capped one is `cap` · (1 − 2 / (2 to that + 1)).
 */
export function scoreFactors({ capped }: Signature): Record<string, string> {
  const factor = `${Math.LOG2E} * ${scaleExpression}`;
  return capped
    ? { factor: `2 * ${factor} / softCap`, cap: `${Math.LOG2E} * softCap` }
    : { factor };
}

/** A decoding step has few queries, and keys that grow with each call. */
export function isDecoding({ queries }: AttentionProblem): boolean {
  return queries <= 16;
}

/** The queries that share each head of k and v. */
export function rowsOf({ heads, kvHeads, queries }: AttentionProblem): number {
  return (heads / kvHeads) * queries;
}
