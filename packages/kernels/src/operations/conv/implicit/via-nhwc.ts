/**
 * The matrix units want a pixel's channels side by side, in whole vectors. Where they come first, or
 * are three as in an image, copying the factors costs less than gathering them one by one.
 */
import { and, type Predicate, satisfies } from "@kernelpick/predicates";
import { type ConvProblem, elementBytes } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant } from "../../../define-variant.js";
import type { Configuration } from "../../../kernel.js";
import { machineOf, memoryMicros } from "../../../machine/machine.js";
import { convOperands } from "../operands.js";
import { inVectors, mostElements, type Signature } from "../signature.js";
import { withCopy } from "./copy.js";
import { type Implicit, matchesImplicit } from "./signature.js";
import type { ImplicitDefinition } from "./variant.js";

/** Zeros fill the channels up to a multiple of `padTo`, unless that is 1. */
type Padding = Readonly<Record<"padTo", number>>;

const wholeRun = 8;
/** A load of fewer channels is slow enough to repay a copy that only pads. */
const shortRun = 4;

function paddingOf(problem: ConvProblem): Padding | undefined {
  const { channels, groups, layout, transposed, type } = problem;
  const groupChannels = channels / groups;
  if (groupChannels % (layout === "nchw" ? wholeRun : shortRun) === 0) {
    return layout === "nchw" ? { padTo: 1 } : undefined;
  }
  // Wider elements can be copied to shared memory one by one, without passing through registers.
  if (groups > 1 || transposed || elementBytes(type) > 2) return undefined;
  return { padTo: channels <= shortRun ? shortRun : wholeRun };
}

/** The layouts that the convolution itself then sees. */
function afterCopying<Given extends Signature>(given: Given, { padTo }: Padding): Given {
  const isMoved = padTo > 1 || (given.weightLayout === "nchw" && !given.transposed);
  const weightLayout = isMoved ? "nhwc" : given.weightLayout;
  return Object.assign({}, given, { layout: "nhwc", weightLayout });
}

function problemAfterCopying(problem: ConvProblem, padding: Padding): ConvProblem {
  const channels = Math.ceil(problem.channels / padding.padTo) * padding.padTo;
  return Object.assign(afterCopying(problem, padding), { channels });
}

/** With a single tap, the two orders of the weights are the same. */
function copiesWeights(parameters: Signature & Padding): boolean {
  const { weightLayout, kernel, kernelWidth, padTo } = parameters;
  const isMoved = afterCopying(parameters, parameters).weightLayout !== weightLayout;
  return padTo > 1 || (isMoved && kernel * kernelWidth > 1);
}

function fitsPadded({ padTo }: Padding): Predicate {
  const places = "max(batch * height * width, filters * kernel * kernelWidth)";
  return satisfies(`groups == 1 and ${places} * (channels + ${padTo}) <= ${mostElements}`);
}

/** The twin of a CUDA variant that reads copies. One that `pads` takes any number of channels. */
export function viaNhwc<
  Specialised extends Implicit & { readonly overlap: boolean },
  Tuned extends Configuration,
>(
  variant: ImplicitDefinition<Specialised, Tuned>,
  { pads }: { readonly pads: boolean },
): DefinedVariant<ConvProblem> {
  return defineVariant<ConvProblem, Specialised & Padding, Tuned>({
    language: variant.language,
    tuned: variant.tuned,
    name: `${variant.name}ViaNhwc`,
    specialise(problem, device) {
      const padding = paddingOf(problem);
      if (!padding || (padding.padTo > 1 && !pads)) return undefined;
      const { layout, weightLayout } = problem;
      const specialised = variant.specialise(problemAfterCopying(problem, padding), device);
      return specialised && Object.assign(specialised, { layout, weightLayout }, padding);
    },
    tunedSpace: (problem, device, given) =>
      variant.tunedSpace(problemAfterCopying(problem, given), device, afterCopying(given, given)),
    guesses: (problem, device, given) =>
      variant.guesses?.(problemAfterCopying(problem, given), device, afterCopying(given, given)) ??
      [],
    predicate(parameters) {
      const seen = afterCopying(parameters, parameters);
      // Padding makes whole vectors of whatever channels there are.
      const needs =
        parameters.padTo > 1
          ? and(fitsPadded(parameters), variant.needs({ ...seen, vectorA: 1, vectorB: 1 }))
          : and(inVectors("channels / groups", wholeRun), variant.needs(seen));
      return and(matchesImplicit(parameters), needs);
    },
    emit: (parameters) =>
      withCopy(variant.emit(afterCopying(parameters, parameters)), {
        ...parameters,
        run: parameters.padTo > 1 ? parameters.padTo : wholeRun,
        copiesWeights: copiesWeights(parameters),
      }),
    estimateMicros(parameters, problem, device) {
      const copied = problemAfterCopying(problem, parameters);
      const [input, weights] = convOperands(copied);
      const elements =
        (input?.length ?? 0) + (copiesWeights(parameters) ? (weights?.length ?? 0) : 0);
      const machine = machineOf(device);
      const copying =
        machine.launchMicros + memoryMicros(3 * elements * elementBytes(problem.type), machine);
      const seen = afterCopying(parameters, parameters);
      return copying + (variant.estimateMicros?.(seen, copied, device) ?? 0);
    },
  });
}
