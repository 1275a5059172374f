import type { ConvProblem } from "@kernelpick/problem-key";
import type { Axis, Check } from "../../check.js";
import { drawValues, seededRandom } from "../../random.js";
import { activate } from "../../toolkit/activation.js";
import { type Inputs, kindsOfInput } from "../gemm/checks.js";
import { type Classes, dealtAxis } from "../gemm/factors.js";
import { type ConvClasses, dealConv } from "./classes.js";
import { imageStrides, productOf, weightPlaces } from "./geometry.js";
import { convolveClasses } from "./reference.js";

/** Checks every element of the output, on the same kinds of input as a GEMM's. */
export function convChecks(problem: ConvProblem, seed: number): Check[] {
  const random = seededRandom(seed);
  return kindsOfInput(productOf(problem), random).map((inputs) =>
    buildCheck(problem, inputs, dealConv(problem, random)),
  );
}

function buildCheck(problem: ConvProblem, inputs: Inputs, classes: ConvClasses): Check {
  const { images, rows, columns, groups } = classes;
  const draw = (length: number): Float64Array =>
    drawValues(length, () => inputs.element(problem.type));
  const groupChannels = problem.channels / problem.groups;
  const taps = problem.kernel * problem.kernelWidth;
  const channels = acrossGroups(groups, {
    count: groupChannels,
    of: new Uint32Array(groupChannels).map((_, at) => at),
  });
  const filters = acrossGroups(groups, classes.filters);

  const input = draw(images.count * rows.input.count * columns.input.count * channels.count);
  const weights = draw(filters.count * taps * groupChannels);
  const sums = convolveClasses(input, weights, groupChannels, classes);
  const bias = problem.bias ? draw(filters.count) : undefined;
  const residual = problem.residual ? draw(sums.length) : undefined;
  const bounds = [Math.fround(problem.clipMin), Math.fround(problem.clipMax)] as const;
  const output = sums.map((sum, at) =>
    activate(
      problem.activation,
      sum + (bias?.[at % filters.count] ?? 0) + (residual?.[at] ?? 0),
      bounds,
    ),
  );

  const places = weightPlaces(problem);
  const weightAxes: Axis[] = [
    { extent: groupChannels, stride: places.channel, offsets: 1 },
    { extent: taps, stride: places.tap, offsets: groupChannels },
    {
      ...dealtAxis({ extent: problem.filters, stride: 1 }, filters, taps * groupChannels),
      positions: filters.of.map((_, filter) => places.start(filter)),
    },
  ];
  const axes = imageAxes(problem.outputLayout, [filters, columns.output, rows.output, images]);
  return {
    name: inputs.name,
    inputs: {
      input: {
        values: input,
        axes: imageAxes(problem.layout, [channels, columns.input, rows.input, images]),
      },
      weights: { values: weights, axes: weightAxes },
      ...(bias && {
        bias: {
          values: bias,
          axes: [dealtAxis({ extent: problem.filters, stride: 1 }, filters, 1)],
        },
      }),
      ...(residual && { residual: { values: residual, axes } }),
    },
    outputs: {
      output: { values: output, axes, tolerance: inputs.tolerance(weights, input, sums) },
    },
  };
}

/** The classes of all channels or filters, from those of the groups and those within a group. */
function acrossGroups(groups: Classes, within: Classes): Classes {
  const each = within.of.length;
  const of = new Uint32Array(groups.of.length * each).map(
    (_, at) =>
      (groups.of[Math.floor(at / each)] as number) * within.count +
      (within.of[at % each] as number),
  );
  return { count: groups.count * within.count, of };
}

/** The axes of a tensor whose values lie channels last, by class. */
function imageAxes(
  layout: ConvProblem["layout"],
  [channels, columns, rows, images]: readonly [Classes, Classes, Classes, Classes],
): Axis[] {
  const strides = imageStrides(layout, channels.of.length, [rows.of.length, columns.of.length]);
  const steps = imageStrides("nhwc", channels.count, [rows.count, columns.count]);
  const axis = (name: keyof typeof strides, classes: Classes): Axis =>
    dealtAxis({ extent: classes.of.length, stride: strides[name] }, classes, steps[name]);
  return [
    axis("channel", channels),
    axis("column", columns),
    axis("row", rows),
    axis("image", images),
  ].sort((first, second) => first.stride - second.stride);
}
