/** Makes a variant of GEMM into one of convolution, with the same space, guesses and estimate. */
import type { DeviceInfo } from "@kernelpick/gpu-backend";
import {
  always,
  and,
  type Predicate,
  type SpaceDefinition,
  satisfies,
} from "@kernelpick/predicates";
import type { ConvProblem, GemmProblem } from "@kernelpick/problem-key";
import type { VariantDefinition } from "../../../define-variant.js";
import type { Configuration, KernelCode } from "../../../kernel.js";
import { guessesWithin } from "../../../spaces.js";
import { inVectors, type Signature } from "../signature.js";
import { trimmedProduct } from "./extents.js";
import {
  gemmLayoutOf,
  type Implicit,
  keepsPixels,
  matchesImplicit,
  vectorExtents,
} from "./signature.js";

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
  /** What the kernel takes on top of GEMM's estimate. */
  extraMicros?(tiling: NoInfer<Tuned>, product: GemmProblem, device: DeviceInfo): number;
  /** Changes GEMM's space. */
  adaptSpace?(space: SpaceDefinition, specialised: Specialised): SpaceDefinition;
  /** In place of GEMM's guesses, those of these that lie in the space. */
  readonly shortlist?: readonly Configuration[];
}

/** A variant's definition, with what its kernels ask of a problem besides their signature. */
export interface ImplicitDefinition<Specialised extends Implicit, Tuned extends Configuration>
  extends VariantDefinition<ConvProblem, Specialised, Tuned> {
  needs(parameters: Specialised & Tuned): Predicate;
}

export function implicitGemm<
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
    extraMicros,
    adaptSpace,
    shortlist,
    productOf = trimmedProduct,
  }: Adaptation<Specialised, OfGemm, Tuned>,
): ImplicitDefinition<Specialised, Tuned> {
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
    return scoped && adaptSpace ? adaptSpace(scoped, specialised) : scoped;
  }
  function needs(parameters: Specialised & Tuned): Predicate {
    const [weights, input, output] = vectorExtents(parameters);
    return and(
      inVectors(weights, parameters.vectorA),
      inVectors(input, parameters.vectorB),
      inVectors(output, parameters.vectorC),
      parameters.pointwise ? satisfies(keepsPixels) : always,
      fits(tilingOf(parameters), parameters),
    );
  }
  return {
    name,
    language: gemm.language,
    tuned: gemm.tuned,
    specialise,
    tunedSpace,
    guesses: shortlist
      ? guessesWithin(tunedSpace, shortlist)
      : (problem, device, specialised) =>
          gemm.guesses?.(gemmOf(problem, specialised), device, asGemm(specialised)) ?? [],
    needs,
    predicate: (parameters) => and(matchesImplicit(parameters), needs(parameters)),
    emit: (parameters) => emit(tilingOf(parameters), parameters),
    estimateMicros(parameters, problem, device) {
      const [tiling, product] = [tilingOf(parameters), gemmOf(problem, parameters)];
      return (
        (gemm.estimateMicros?.(tiling, product, device) ?? 0) +
        (extraMicros?.(tiling, product, device) ?? 0)
      );
    },
  };
}
