import { always, and, evaluateExpression, type Predicate, satisfies } from "@kernelpick/predicates";
import type { ConvProblem, GemmProblem } from "@kernelpick/problem-key";
import { packedFilters } from "../geometry.js";
import { matchesSignature, type Signature, signatureOf, vectorIn } from "../signature.js";
import { hasPhases, isChannelMinor } from "./extents.js";
import { weightsRunAlongK } from "./gather.js";

/** The elements in one load of the weights, in one of the input, and in one store of the output. */
type Vectors = Readonly<Record<"vectorA" | "vectorB" | "vectorC", number>>;

export type Implicit = Signature &
  Vectors & {
    /** Whether a pixel's window is its own channels, which lie side by side. */
    readonly pointwise: boolean;
  };

/** Whether a single tap leaves the pixels where they were. */
export const keepsPixels =
  "stride * strideWidth == 1 and pad + padBottom + padLeft + padRight == 0";

function hasOneTap({ kernel, kernelWidth, transposed }: Signature): boolean {
  return kernel * kernelWidth === 1 && !transposed;
}

/** With fewer filters in a group, most of any tile is padding. */
const leastFilters = 4;

export function suitsImplicitGemm(problem: ConvProblem): boolean {
  const { groups, filters, transposed } = problem;
  if (transposed && !evaluateExpression(hasPhases, problem)) return false;
  return groups === 1 || filters / groups >= leastFilters;
}

/** What every implicit GEMM asks of a problem. */
export function matchesImplicit(signature: Signature): Predicate {
  return and(matchesSignature(signature), signature.transposed ? satisfies(hasPhases) : always);
}

/** What an implicit GEMM on a GPU compiles in, if its loads take at most `most` elements. */
export function implicitOf(problem: ConvProblem, most: number): Implicit | undefined {
  if (!suitsImplicitGemm(problem)) return undefined;
  const signature = signatureOf(problem);
  const [vectorA = 1, vectorB = 1, stored = 1] = vectorExtents(signature).map((extent) =>
    vectorIn(Number(evaluateExpression(extent, problem)), most),
  );
  const pointwise =
    hasOneTap(problem) && problem.layout === "nhwc" && !!evaluateExpression(keepsPixels, problem);
  return Object.assign(signature, { vectorA, vectorB, vectorC: stored >= 4 ? 4 : 1, pointwise });
}

/** Expressions for the runs of neighbours in each operand, which its vectors must divide. */
export function vectorExtents(
  signature: Signature,
): [weights: string, input: string, output: string] {
  const { layout, outputLayout, weightLayout, transposed } = signature;
  const weights = {
    packed: `filters / groups if groups > 1 else ${packedFilters}`,
    nhwc: transposed ? "filters / groups" : "channels / groups",
    nchw: transposed ? "1" : "kernel * kernelWidth * channels / groups",
  }[weightLayout];
  const input = {
    nhwc: isChannelMinor(signature) ? "channels / groups" : "1",
    nchw: hasOneTap(signature) ? `height * width if ${keepsPixels} else 1` : "1",
  }[layout];
  return [weights, input, outputLayout === "nhwc" ? "filters / groups" : "1"];
}

/** The signature of the GEMM that reads its factors along the same axes. */
export function gemmLayoutOf(
  signature: Signature,
): Pick<GemmProblem, "type" | "typeC" | "transA" | "transB" | "bias" | "activation"> {
  const { type, layout, bias } = signature;
  const [transA, transB] = [
    weightsRunAlongK(signature) ? "T" : "N",
    layout === "nhwc" ? "N" : "T",
  ] as const;
  return { type, typeC: type, transA, transB, bias, activation: "none" };
}
