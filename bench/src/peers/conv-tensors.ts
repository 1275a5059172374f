/** A convolution with its channels last and its weights packed, as the JavaScript libraries take it. */
import { type ConvProblem, convOutputSize } from "@kernelpick/problem-key";
import { type Race, readFloats } from "../kernels/peer.js";
import type { OnnxNode } from "./onnx-model.js";
import type { Tensor, Tfjs } from "./tfjs.js";

/** ONNX's order of the weights is [filter, channel, tap], and tfjs's is the reverse. */
export type WeightOrder = "onnx" | "tfjs";

export async function readWeights(race: Race, order: WeightOrder): Promise<Float32Array> {
  const { filters, groups, kernel, kernelWidth, channels: all } = race.problem as ConvProblem;
  const [channels, taps] = [all / groups, kernel * kernelWidth];
  const packed = await readFloats(race, "weights");
  const weights = new Float32Array(filters * channels * taps);
  for (let filter = 0; filter < filters; filter++) {
    for (let depth = 0; depth < taps * channels; depth++) {
      const [tap, channel] = [Math.floor(depth / channels), depth % channels];
      const place =
        order === "onnx" ? (filter * channels + channel) * taps + tap : depth * filters + filter;
      weights[place] = packed[
        ((filter >> 3) * taps * channels + depth) * 8 + (filter % 8)
      ] as number;
    }
  }
  return weights;
}

/** Each matrix of a batch, transposed. */
export function transposed(values: Float32Array, rows: number, columns: number): Float32Array {
  return values.map((_, at) => {
    const within = at % (rows * columns);
    return values[at - within + (within % rows) * columns + Math.floor(within / rows)] as number;
  });
}

export function convNode(problem: ConvProblem, channelsLast: boolean = true): OnnxNode {
  const { batch, channels, height, width, filters, groups, kernel, kernelWidth } = problem;
  const dims = channelsLast ? [batch, height, width, channels] : [batch, channels, height, width];
  return {
    operator: "Conv",
    attributes: {
      group: groups,
      kernel_shape: [kernel, kernelWidth],
      strides: [problem.stride, problem.strideWidth],
      dilations: [problem.dilation, problem.dilationWidth],
      pads: [problem.pad, problem.padLeft, problem.padBottom, problem.padRight],
    },
    inputs: {
      input: { type: "float32", dims },
      weights: { type: "float32", dims: [filters, channels / groups, kernel, kernelWidth] },
    },
    output: "output",
    channelsLast,
  };
}

/** tfjs takes a dense or a depthwise convolution, with the same padding on every side. */
export function tfjsConv(
  tf: Tfjs,
  problem: ConvProblem,
  tensor: (name: "input" | "weights", shape: number[]) => Tensor,
): { call(): Tensor; held: Tensor[] } {
  const { batch, channels, height, width, filters, groups, kernel, kernelWidth, pad } = problem;
  const input = tensor("input", [batch, height, width, channels]);
  const weights = tensor("weights", [kernel, kernelWidth, channels, filters / groups]);
  const strides = [problem.stride, problem.strideWidth];
  const dilations = [problem.dilation, problem.dilationWidth];
  const convolve = groups === 1 ? tf.conv2d : tf.depthwiseConv2d;
  return {
    call: () => convolve(input, weights, strides, pad || "valid", "NHWC", dilations),
    held: [input, weights],
  };
}

export function outputPixels(problem: ConvProblem): number {
  const [height, width] = convOutputSize(problem);
  return height * width;
}
