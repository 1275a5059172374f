/**
 * The matrix units want a pixel's channels side by side. Where they come first instead, one launch
 * can copy the input and the weights into that order, for less than gathering them one by one costs.
 */
import { and } from "@kernelpick/predicates";
import { type ConvProblem, elementBytes } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant } from "../../../define-variant.js";
import type { Configuration, KernelCode, LaunchArgument } from "../../../kernel.js";
import { machineOf, memoryMicros } from "../../../machine/machine.js";
import { code } from "../../../source-text.js";
import { argumentsOf, buffer, entryPoint, scalar } from "../../../toolkit/cuda/entry-point.js";
import { convOperands } from "../operands.js";
import { inVectors, type Signature } from "../signature.js";
import { type Implicit, matchesImplicit } from "./signature.js";
import type { ImplicitDefinition } from "./variant.js";

const threads = 256;
/** The channels that one thread copies. */
const run = 8;

/** The layouts that the convolution itself then sees. */
function afterCopying<Given extends Signature>(given: Given): Given {
  const weightLayout =
    given.weightLayout === "nchw" && !given.transposed ? "nhwc" : given.weightLayout;
  return Object.assign({}, given, { layout: "nhwc", weightLayout });
}

/** With a single tap, the two orders of the weights are the same. */
function copiesWeights(signature: Signature): boolean {
  const { weightLayout, kernel, kernelWidth } = signature;
  return afterCopying(signature).weightLayout !== weightLayout && kernel * kernelWidth > 1;
}

const copyRun = code`
  // Copies ${run} channels of one place, from [outer][channel][place] to [outer][place][channel].
  __device__ void copyRun(const Input* from, Input* to, unsigned item, unsigned channels, unsigned places) {
    const unsigned place = item % places, first = item / places * ${run};
    Vector<Input, ${run}> run;
    #pragma unroll
    for (int i = 0; i < ${run}; i++) run.elements[i] = from[(first + i) * places + place];
    *(Vector<Input, ${run}>*)(to + (first / channels * places + place) * channels + first % channels) = run;
  }`;

function withCopy(
  kernel: KernelCode,
  signature: Signature & { readonly overlap: boolean },
): KernelCode {
  const copied = copiesWeights(signature) ? ["input", "weights"] : ["input"];
  const parameters = [
    ...copied.map((name) => [
      buffer("const Input*", name),
      buffer("Input*", `${name}Copy`),
      scalar("int", `${name}Runs`),
    ]),
    [
      scalar("int", "channels"),
      scalar("int", "groupChannels"),
      scalar("int", "plane", "height * width"),
    ],
  ];
  const body = code`
    const int item = blockIdx.x * ${threads} + threadIdx.x;
    awaitPreviousLaunch();
    admitNextLaunch();
    if (item < inputRuns) copyRun(input, inputCopy, item, channels, plane);
    ${copiesWeights(signature) && `else if (item - inputRuns < weightsRuns) copyRun(weights, weightsCopy, item - inputRuns, groupChannels, ${signature.kernel * signature.kernelWidth});`}`;
  const copyOf = (name: string): string => (copied.includes(name) ? `${name}Copy` : name);
  const redirect = (argument: LaunchArgument): LaunchArgument => {
    if ("tensorMap" in argument) return { ...argument, tensorMap: copyOf(argument.tensorMap) };
    return "buffer" in argument ? { ...argument, buffer: copyOf(argument.buffer) } : argument;
  };
  const runBytes = run * elementBytes(signature.type);
  return {
    source: `${kernel.source}\n\n${copyRun}\n\n${entryPoint("toChannelsLast", `${threads}`, parameters, body)}`,
    derived: {
      ...kernel.derived,
      inputRuns: `batch * channels * height * width / ${run}`,
      weightsRuns: copiesWeights(signature) ? `filters * filterLength / ${run}` : 0,
    },
    scratch: [
      ...(kernel.scratch ?? []),
      ...copied.map((name) => ({
        name: copyOf(name),
        bytes: `max(256, ${runBytes} * ${name}Runs)`,
      })),
    ],
    launches: [
      {
        entry: "toChannelsLast",
        arguments: argumentsOf(parameters),
        grid: [`ceil((inputRuns + weightsRuns) / ${threads})`, 1, 1],
        block: [threads, 1, 1],
        overlapsPrevious: signature.overlap,
      },
      ...kernel.launches.map((launch) => ({
        ...launch,
        arguments: launch.arguments.map(redirect),
      })),
    ],
  };
}

/** The twin of a CUDA variant for an input with its channels first. */
export function viaNhwc<
  Specialised extends Implicit & { readonly overlap: boolean },
  Tuned extends Configuration,
>(variant: ImplicitDefinition<Specialised, Tuned>): DefinedVariant<ConvProblem> {
  return defineVariant<ConvProblem, Specialised, Tuned>({
    language: variant.language,
    tuned: variant.tuned,
    name: `${variant.name}ViaNhwc`,
    specialise(problem, device) {
      const { layout, weightLayout, channels, groups } = problem;
      if (layout !== "nchw" || (channels / groups) % run !== 0) return undefined;
      const specialised = variant.specialise(afterCopying(problem), device);
      return specialised && Object.assign(specialised, { layout, weightLayout });
    },
    tunedSpace: (problem, device, specialised) =>
      variant.tunedSpace(afterCopying(problem), device, afterCopying(specialised)),
    guesses: (problem, device, specialised) =>
      variant.guesses?.(afterCopying(problem), device, afterCopying(specialised)) ?? [],
    predicate: (parameters) =>
      and(
        matchesImplicit(parameters),
        inVectors("channels / groups", run),
        variant.needs(afterCopying(parameters)),
      ),
    emit: (parameters) => withCopy(variant.emit(afterCopying(parameters)), parameters),
    estimateMicros(parameters, problem, device) {
      const [input, weights] = convOperands(problem);
      const elements = (input?.length ?? 0) + (copiesWeights(problem) ? (weights?.length ?? 0) : 0);
      const machine = machineOf(device);
      const copying =
        machine.launchMicros + memoryMicros(3 * elements * elementBytes(problem.type), machine);
      return (
        copying +
        (variant.estimateMicros?.(afterCopying(parameters), afterCopying(problem), device) ?? 0)
      );
    },
  });
}
