import { convSchema, type Fields } from "@kernelpick/problem-key";
import { kernelSuite } from "../kernels/kernel-suite.js";
import { pytorch } from "../peers/pytorch.js";
import { wasmConvs } from "../peers/wasm-conv.js";
import { webGpuShaders } from "../peers/webgpu-shaders.js";
import type { Suite } from "../suite.js";

/** A square layer that is padded to keep its size. What is left out is 1. */
type Layer = readonly [
  channels: number,
  size: number,
  filters: number,
  kernel?: number,
  stride?: number,
  groups?: number,
  dilation?: number,
];

/** The distinct convolutions of `light-resnet50`. */
// biome-ignore format: a table
const resnet: readonly Layer[] = [
  [3, 224, 64, 7, 2], [64, 56, 64], [64, 56, 64, 3], [64, 56, 256],
  [256, 56, 64], [256, 56, 128], [128, 56, 128, 3, 2], [128, 28, 512],
  [256, 56, 512, 1, 2], [512, 28, 128], [128, 28, 128, 3], [512, 28, 256],
  [256, 28, 256, 3, 2], [256, 14, 1024], [512, 28, 1024, 1, 2], [1024, 14, 256],
  [256, 14, 256, 3], [1024, 14, 512], [512, 14, 512, 3, 2], [512, 7, 2048],
  [1024, 14, 2048, 1, 2], [2048, 7, 512], [512, 7, 512, 3],
];

/** Those of `deeplabv3-mobilenet` at 256 × 256. */
// biome-ignore format: a table
const deeplab: readonly Layer[] = [
  [3, 256, 16, 3, 2], [16, 128, 16, 3, 1, 16], [16, 128, 16], [16, 128, 64],
  [64, 128, 64, 3, 2, 64], [64, 64, 24], [24, 64, 72], [72, 64, 72, 3, 1, 72],
  [72, 64, 24], [72, 64, 72, 5, 2, 72], [72, 1, 24], [24, 1, 72],
  [72, 32, 40], [40, 32, 120], [120, 32, 120, 5, 1, 120], [120, 1, 32],
  [32, 1, 120], [120, 32, 40], [40, 32, 240], [240, 32, 240, 3, 2, 240],
  [240, 16, 80], [80, 16, 200], [200, 16, 200, 3, 1, 200], [200, 16, 80],
  [80, 16, 184], [184, 16, 184, 3, 1, 184], [184, 16, 80], [80, 16, 480],
  [480, 16, 480, 3, 1, 480], [480, 1, 120], [120, 1, 480], [480, 16, 112],
  [112, 16, 672], [672, 16, 672, 3, 1, 672], [672, 1, 168], [168, 1, 672],
  [672, 16, 112], [672, 16, 672, 5, 1, 672, 2], [672, 16, 160], [160, 16, 960],
  [960, 16, 960, 5, 1, 960, 2], [960, 1, 240], [240, 1, 960], [960, 16, 160],
  [960, 16, 256], [960, 16, 256, 3, 1, 1, 12], [960, 16, 256, 3, 1, 1, 24], [960, 16, 256, 3, 1, 1, 36],
  [960, 1, 256], [1280, 16, 256], [256, 16, 256, 3], [256, 16, 21],
];

/**
 * Without an epilogue, which PyTorch would launch apart. The weights lie as our kernels like them,
 * and every peer is given them in its own order.
 */
function problems(layers: readonly Layer[], fields: Fields = {}): string[] {
  const weightLayout = (groups: number): string =>
    fields.type === "f16" && groups === 1 ? "nhwc" : "packed";
  return layers.map(([channels, size, filters, kernel = 1, stride, groups = 1, dilation = 1]) =>
    convSchema.format(
      convSchema.make({
        ...{ channels, height: size, width: size, filters, kernel, stride, groups, dilation },
        ...{
          pad: dilation * (kernel >> 1),
          layout: "nhwc",
          weightLayout: weightLayout(groups),
          ...fields,
        },
      }),
    ),
  );
}

const both = [...resnet, ...deeplab];
const budgetSeconds = 25;
const againstCudnn = {
  backend: "cuda",
  budgetSeconds,
  against: [pytorch],
  timing: { between: true },
} as const;

export const convSuites: readonly Suite[] = [
  kernelSuite({
    name: "cuda-conv-f32",
    ...againstCudnn,
    workload: problems(both),
    targets: [{ atLeast: 1.5 }],
  }),
  kernelSuite({
    name: "cuda-conv-f16",
    ...againstCudnn,
    budgetSeconds: 18,
    workload: [...problems(both, { type: "f16" }), ...problems(resnet, { type: "f16", batch: 32 })],
    targets: [
      { atLeast: 1 },
      { name: "at batch 32", atLeast: 0.85, where: ({ key }) => key.includes("batch=32") },
    ],
  }),
  kernelSuite({
    name: "webgpu-conv",
    backend: "webgpu",
    workload: problems(both),
    budgetSeconds: 18,
    against: [webGpuShaders],
    targets: [{ atLeast: 2 }],
  }),
  kernelSuite({
    name: "wasm-conv",
    backend: "wasm",
    workload: problems(both),
    budgetSeconds,
    against: wasmConvs,
    timing: { cache: "warm", rounds: 7, sampleMicros: 10_000, processorTime: true },
    targets: [{ atLeast: 1.2 }],
  }),
];
