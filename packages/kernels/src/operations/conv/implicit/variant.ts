/** Makes a variant of GEMM into one of convolution, with the same space, guesses and estimate. */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import {
  and,
  evaluateExpression,
  type Predicate,
  type SpaceDefinition,
} from "@kernelpick/predicates";
import type { ConvProblem, GemmProblem } from "@kernelpick/problem-key";
import {
  type DefinedVariant,
  defineVariant,
  type VariantDefinition,
} from "../../../define-variant.js";
import type { Configuration, KernelCode } from "../../../kernel.js";
import { guessesWithin } from "../../../spaces.js";
import { packedFilters } from "../geometry.js";
import {
  inVectors,
  matchesSignature,
  type Signature,
  signatureOf,
  vectorIn,
} from "../signature.js";
import { isChannelMinor, trimmedProduct } from "./depth.js";
import { weightsRunAlongK } from "./gather.js";

/** The elements in one load of the weights, and in one of the input. */
export type Implicit = Signature & { readonly vectorA: number; readonly vectorB: number };

/** With fewer filters in a group, most of any tile is padding. */
const leastFilters = 4;

/** What an implicit GEMM compiles in, if its loads take at most `most` elements. */
export function implicitOf(problem: ConvProblem, most: number): Implicit | undefined {
  if (problem.groups > 1 && problem.filters / problem.groups < leastFilters) return undefined;
  const signature = signatureOf(problem);
  const [vectorA = 1, vectorB = 1] = vectorExtents(signature).map((extent) =>
    vectorIn(Number(evaluateExpression(extent, problem)), most),
  );
  return Object.assign(signature, { vectorA, vectorB });
}

/** Expressions for the runs of neighbours in the weights and in the input, which vectors must divide. */
function vectorExtents(signature: Signature): [weights: string, input: string] {
  const { layout, weightLayout, transposed, kernel, kernelWidth } = signature;
  const weights = {
    packed: `filters / groups if groups > 1 else ${packedFilters}`,
    nhwc: transposed ? "filters / groups" : "channels / groups",
    nchw: transposed ? "kernel * kernelWidth" : "kernel * kernelWidth * channels / groups",
  }[weightLayout];
  if (layout === "nhwc") return [weights, isChannelMinor(signature) ? "channels / groups" : "1"];
  // Pixels are neighbours in both the input and the output only where the two are alike.
  const isAlike = "stride * strideWidth == 1 and pad + padBottom + padLeft + padRight == 0";
  return [
    weights,
    kernel * kernelWidth === 1 && !transposed ? `height * width if ${isAlike} else 1` : "1",
  ];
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

/** How one variant of GEMM serves convolutions. */
export interface Adaptation<
  Specialised extends Implicit,
  OfGemm extends Configuration,
  Tuned extends Configuration,
> {
  readonly name: string;
  specialise(problem: ConvProblem, device: DeviceInfo): Specialised | undefined;
  /** What GEMM's variant would specialise. */
  asGemm(specialised: Specialised): OfGemm;
  /** What a kernel asks besides its signature and its vectors. */
  fits(tiling: OfGemm & Tuned, specialised: Specialised): Predicate;
  emit(tiling: OfGemm & Tuned, specialised: Specialised): KernelCode;
  /** The product that the kernel computes, where it is not the trimmed one. */
  productOf?(problem: ConvProblem): GemmProblem;
  /** Changes GEMM's space. */
  narrow?(space: SpaceDefinition, specialised: Specialised): SpaceDefinition;
  /** In place of GEMM's guesses, those of these that lie in the space. */
  readonly shortlist?: readonly Configuration[];
}

export function implicitVariant<
  Specialised extends Implicit,
  OfGemm extends Configuration,
  Tuned extends Configuration,
>(
  gemm: VariantDefinition<GemmProblem, OfGemm, Tuned>,
  {
    name,
    specialise,
    asGemm,
    fits,
    emit,
    narrow,
    shortlist,
    productOf = trimmedProduct,
  }: Adaptation<Specialised, OfGemm, Tuned>,
): DefinedVariant<ConvProblem> {
  const tilingOf = (parameters: Specialised & Tuned): OfGemm & Tuned =>
    Object.assign({}, parameters, asGemm(parameters));
  const gemmOf = (problem: ConvProblem, signature: Signature): GemmProblem =>
    Object.assign(productOf(problem), { transA: gemmLayoutOf(signature).transA });
  function tunedSpace(
    problem: ConvProblem,
    device: DeviceInfo,
    specialised: Specialised,
  ): SpaceDefinition | undefined {
    const ofGemm = asGemm(specialised);
    const space = gemm.tunedSpace(gemmOf(problem, specialised), device, ofGemm);
    const scoped = space && { ...space, constants: { ...space.constants, ...ofGemm } };
    return scoped && narrow ? narrow(scoped, specialised) : scoped;
  }
  return defineVariant<ConvProblem, Specialised, Tuned>({
    name,
    language: gemm.language,
    tuned: gemm.tuned,
    specialise,
    tunedSpace,
    guesses: shortlist
      ? guessesWithin(tunedSpace, shortlist)
      : (problem, device, specialised) =>
          gemm.guesses?.(gemmOf(problem, specialised), device, asGemm(specialised)) ?? [],
    predicate(parameters) {
      const [weights, input] = vectorExtents(parameters);
      return and(
        matchesSignature(parameters),
        inVectors(weights, parameters.vectorA),
        inVectors(input, parameters.vectorB),
        fits(tilingOf(parameters), parameters),
      );
    },
    emit: (parameters) => emit(tilingOf(parameters), parameters),
    estimateMicros: (parameters, problem, device) =>
      gemm.estimateMicros?.(tilingOf(parameters), gemmOf(problem, parameters), device) ?? 0,
  });
}
