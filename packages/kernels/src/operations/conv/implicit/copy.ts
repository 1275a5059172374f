/** A launch that copies a convolution's factors into scratch memory, with their channels last. */
import { type ConvProblem, elementBytes } from "@kernelpick/problem-key";
import type { KernelCode, LaunchArgument } from "../../../kernel.js";
import { code } from "../../../source-text.js";
import { argumentsOf, buffer, entryPoint, scalar } from "../../../toolkit/cuda/entry-point.js";
import { packedFilters } from "../geometry.js";
import type { Signature } from "../signature.js";

export interface Copy extends Signature {
  readonly overlap: boolean;
  /** The channels that one thread copies. A place's last run is filled up with zeros. */
  readonly run: number;
  readonly copiesWeights: boolean;
}

type Layout = ConvProblem["weightLayout"];

const threads = 256;

/** Where a layout keeps a `channel` of one `place` of an image or a filter, which is `outer`. */
const indexIn: Readonly<Record<Layout, string>> = {
  nchw: "(outer * channels + channel) * places + place",
  nhwc: "(outer * places + place) * channels + channel",
  packed: `((outer / ${packedFilters} * places + place) * channels + channel) * ${packedFilters} + outer % ${packedFilters}`,
};

const copierOf = { nchw: "copyFromNchw", nhwc: "copyFromNhwc", packed: "copyFromPacked" };

function copier(layout: Layout, run: number): string {
  return code`
    // Copies ${run} channels of one place to [outer][place][channel], with zeros past the last channel.
    __device__ void ${copierOf[layout]}(const Input* from, Input* to, unsigned item, unsigned channels, unsigned places) {
      const unsigned runs = (channels + ${run - 1}) / ${run};
      const unsigned place = item % places, run = item / places % runs, outer = item / places / runs;
      Vector<Input, ${run}> copied{};
      #pragma unroll
      for (int i = 0; i < ${run}; i++) {
        const unsigned channel = run * ${run} + i;
        if (channel < channels) copied.elements[i] = from[${indexIn[layout]}];
      }
      ((Vector<Input, ${run}>*)to)[(outer * places + place) * runs + run] = copied;
    }`;
}

/** Puts the copy before a kernel, which then reads the copies, and counts their channels. */
export function withCopy(kernel: KernelCode, copy: Copy): KernelCode {
  const { run, copiesWeights, layout, weightLayout } = copy;
  const copied = copiesWeights ? ["input", "weights"] : ["input"];
  const parameters = [
    ...copied.map((name) => [
      buffer("const Input*", name),
      buffer("Input*", `${name}Copy`),
      scalar("int", `${name}Runs`),
    ]),
    [scalar("int", "channels"), scalar("int", "groups"), scalar("int", "plane", "height * width")],
  ];
  const body = code`
    const int item = blockIdx.x * ${threads} + threadIdx.x;
    awaitPreviousLaunch();
    admitNextLaunch();
    if (item < inputRuns) ${copierOf[layout]}(input, inputCopy, item, channels, plane);
    ${copiesWeights && `else if (item - inputRuns < weightsRuns) ${copierOf[weightLayout]}(weights, weightsCopy, item - inputRuns, channels / groups, ${copy.kernel * copy.kernelWidth});`}`;
  const copyOf = (name: string): string => (copied.includes(name) ? `${name}Copy` : name);
  function redirect(argument: LaunchArgument): LaunchArgument {
    if ("tensorMap" in argument) return { ...argument, tensorMap: copyOf(argument.tensorMap) };
    if ("buffer" in argument) return { ...argument, buffer: copyOf(argument.buffer) };
    return argument.value === "channels" ? { ...argument, value: "copiedChannels" } : argument;
  }
  const parts = [
    kernel.source,
    copier(layout, run),
    ...(copiesWeights && weightLayout !== layout ? [copier(weightLayout, run)] : []),
    entryPoint("toChannelsLast", `${threads}`, parameters, body),
  ];
  return {
    source: parts.join("\n\n"),
    derived: {
      ...kernel.derived,
      groupChannels: `ceil(channels / groups / ${run}) * ${run}`,
      copiedChannels: "groups * groupChannels",
      inputRuns: `batch * copiedChannels * height * width / ${run}`,
      weightsRuns: copiesWeights ? `filters * filterLength / ${run}` : 0,
    },
    scratch: [
      ...(kernel.scratch ?? []),
      ...copied.map((name) => ({
        name: copyOf(name),
        bytes: `max(256, ${run * elementBytes(copy.type)} * ${name}Runs)`,
      })),
    ],
    launches: [
      {
        entry: "toChannelsLast",
        arguments: argumentsOf(parameters),
        grid: [`ceil((inputRuns + weightsRuns) / ${threads})`, 1, 1],
        block: [threads, 1, 1],
        overlapsPrevious: copy.overlap,
      },
      ...kernel.launches.map((launch) => ({
        ...launch,
        arguments: launch.arguments.map(redirect),
      })),
    ],
  };
}
