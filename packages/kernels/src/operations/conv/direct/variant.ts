import type { DeviceInfo, Language } from "@kernelpick/gpu-backend";
import { and, equal, satisfies } from "@kernelpick/predicates";
import { type ConvProblem, convOutputSize } from "@kernelpick/problem-key";
import { type DefinedVariant, defineVariant } from "../../../define-variant.js";
import type { KernelChoice } from "../../../kernel.js";
import { machineOf } from "../../../machine/machine.js";
import { stageMicros } from "../../../machine/stage.js";
import { sizesCovering } from "../../../spaces.js";
import { storageOf } from "../../../storage.js";
import { allowsOverlap, canOverlap } from "../../../toolkit/cuda/launch-overlap.js";
import { Writer } from "../../../toolkit/portable/writer.js";
import { fitsGroup } from "../../../toolkit/wgsl/grid.js";
import { packedFilters } from "../geometry.js";
import { convWork } from "../operands.js";
import { inVectors, matchesSignature, signatureOf } from "../signature.js";
import {
  columnsSeen,
  type DirectParameters,
  type DirectSpecialised,
  type DirectTuned,
  unrollsRow,
} from "./parameters.js";
import { writeDirect } from "./source.js";

const threadCounts: Readonly<Record<Language, readonly [number, ...number[]]>> = {
  cuda: [128, 64, 256],
  wgsl: [64, 128],
  wat: [1],
};
/** With more channels in a group and enough filters, sharing loads through a tile always pays. */
const mostChannels = 32;
/** Leaves a thread 128 registers, for many loads in flight. */
const residentThreads = 512;

function specialise(
  problem: ConvProblem,
  device: DeviceInfo,
  most: number = 4,
): DirectSpecialised | undefined {
  const { type, channels, filters, groups, layout, outputLayout, strideWidth, dilationWidth } =
    problem;
  if (device.language === "wat" && storageOf(type) !== "f32") return undefined;
  const depthwise = channels === groups && filters === groups;
  const neighbours = depthwise ? (layout === "nhwc" ? filters : 1) : filters / groups;
  const lanes = outputLayout === "nhwc" && neighbours % 4 === 0 ? most : 1;
  return Object.assign(signatureOf(problem), {
    strideWidth,
    dilationWidth,
    lanes,
    depthwise,
    overlap: canOverlap(device),
  });
}

function vectorChoices(
  { filters, groups }: ConvProblem,
  { lanes, depthwise }: DirectSpecialised,
): number[] {
  return depthwise
    ? [1]
    : [1, 2, 4].filter((vectors) => (filters / groups) % (lanes * vectors) === 0);
}

export function directVariant(language: Language): DefinedVariant<ConvProblem> {
  const threads = threadCounts[language];
  // A processor has few registers.
  const mostSums = language === "wat" ? 8 : 16;
  return defineVariant<ConvProblem, DirectSpecialised, DirectTuned>({
    name: `${language}Direct`,
    language,
    tuned: ["threads", "vectors", "pixels"],
    specialise,
    tunedSpace(problem, _, specialised) {
      const { channels, filters, groups } = problem;
      if (channels / groups > mostChannels && filters / groups >= 16) return undefined;
      const pixels = sizesCovering(convOutputSize(problem)[1], [1, 2, 4, 8]);
      return {
        parameters: { threads, vectors: vectorChoices(problem, specialised), pixels },
        constraints: [`vectors * pixels <= ${mostSums}`],
      };
    },
    guesses: (problem, _, specialised) =>
      // On a GPU, further vectors scatter a warp's loads, which seldom pays.
      (language === "wat" ? vectorChoices(problem, specialised) : [1]).flatMap((vectors) =>
        [1, 2, 4, 8]
          .filter((pixels) => vectors * pixels <= mostSums)
          .map((pixels) => ({ threads: threads[0], vectors, pixels })),
      ),
    predicate: (parameters) =>
      and(
        matchesSignature(parameters),
        equal("strideWidth", parameters.strideWidth),
        equal("dilationWidth", parameters.dilationWidth),
        parameters.depthwise
          ? and(
              satisfies("channels == groups and filters == groups"),
              inVectors("filters", parameters.lanes),
            )
          : inVectors("filters / groups", parameters.lanes * parameters.vectors),
        allowsOverlap(parameters.overlap),
        fitsGroup(parameters.threads, 0),
      ),
    emit(parameters) {
      const k = new Writer(language, {
        ...parameters,
        resident: residentThreads / parameters.threads,
      });
      writeDirect(k, parameters);
      return k.finish();
    },
    estimateMicros,
  });
}

/** A single sum in each thread, which serves every size and any groups. */
export function lastResort(problem: ConvProblem, device: DeviceInfo): KernelChoice | undefined {
  const specialised = specialise(problem, device, 1);
  const plain = {
    depthwise: false,
    threads: threadCounts[device.language][0],
    vectors: 1,
    pixels: 1,
  };
  return (
    specialised && {
      variant: `${device.language}Direct`,
      parameters: Object.assign(specialised, plain),
    }
  );
}

function estimateMicros(
  parameters: DirectParameters,
  problem: ConvProblem,
  device: DeviceInfo,
): number {
  const { threads, lanes, vectors, pixels, kernel, kernelWidth, weightLayout, depthwise } =
    parameters;
  const [height, width] = convOutputSize(problem);
  const channels = problem.channels / problem.groups;
  const count =
    (problem.batch * height * Math.ceil(width / pixels) * problem.filters) / (lanes * vectors);
  const rows = channels * kernel;
  const inputLoads = unrollsRow(parameters) ? columnsSeen(parameters).length : pixels * kernelWidth;
  const weightLoads = kernelWidth * vectors * (weightLayout === "packed" ? 1 : lanes);
  const products = kernelWidth * pixels * vectors;
  if (device.language === "wat") {
    const cycles =
      25 + 4 * pixels * vectors + rows * (3 + 0.7 * products + 0.8 * (inputLoads + weightLoads));
    return (count * cycles) / machineOf(device).cyclesPerMicro;
  }
  // A warp's load of weights takes a turn for each panel of filters that it touches.
  const panels = Math.min(
    32,
    (32 * lanes * vectors) / packedFilters,
    problem.filters / packedFilters,
  );
  const perRow =
    lanes * products +
    inputLoads * (depthwise ? 4 + 2 * lanes : 4) +
    weightLoads * (1 + panels) +
    4;
  const stage = {
    groups: Math.ceil(count / threads),
    threads,
    bytes: convWork(problem).bytes,
    instructions: 90 + rows * perRow + 6 * lanes * pixels * vectors,
    // The loop over channels is unrolled where its body is short.
    waits: 0.5 + (kernel > 7 ? rows : channels) / (kernel * kernelWidth > 1 ? 2 : 8),
  };
  return stageMicros(stage, device);
}
