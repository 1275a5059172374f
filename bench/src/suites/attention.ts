import { kernelSuite } from "../kernels/kernel-suite.js";
import { pytorch } from "../peers/pytorch.js";
import { webGpuShaders } from "../peers/webgpu-shaders.js";
import type { Suite } from "../suite.js";

type Shape = readonly [
  batch: number,
  heads: number,
  kvHeads: number,
  queries: number,
  keys: number,
  headSize: number,
  causal?: boolean,
];

const prompts: readonly Shape[] = [
  [1, 32, 8, 128, 128, 128, true],
  [1, 32, 8, 512, 512, 128, true],
  [1, 32, 8, 2048, 2048, 128, true],
  [1, 32, 8, 8192, 8192, 128, true],
  [4, 16, 16, 4096, 4096, 128],
  [8, 12, 12, 512, 512, 64],
  [32, 12, 12, 197, 197, 64],
  [1, 20, 20, 1500, 1500, 64],
  [1, 24, 24, 4608, 4608, 128],
  [1, 8, 4, 2048, 2048, 256, true],
  [2, 8, 8, 4096, 77, 40],
];

const decoding: readonly Shape[] = [
  [1, 32, 8, 1, 512, 128],
  [1, 32, 8, 1, 4096, 128],
  [1, 32, 8, 1, 32768, 128],
  [8, 32, 8, 1, 2048, 128],
  [64, 32, 8, 1, 1024, 128],
  [64, 32, 8, 1, 8192, 128],
  [1, 32, 4, 1, 2048, 64],
  [16, 28, 4, 1, 4096, 128],
  [4, 32, 8, 4, 8192, 128],
];

function textOf([batch, heads, kvHeads, queries, keys, headSize, causal = false]: Shape): string {
  const sizes = `batch=${batch},heads=${heads},kvHeads=${kvHeads},queries=${queries},keys=${keys}`;
  return `attention:${sizes},headSize=${headSize},causal=${causal}`;
}

const inBf16 = (shape: Shape): string => `${textOf(shape)},type=bf16`;

const asOnnxRuntimeHasIt = (shape: Shape): string =>
  `${textOf(shape)},layout=tokens,kvLayout=heads`;

const numbered = (shapes: readonly Shape[], numbers: number[]): Shape[] =>
  shapes.filter((_, index) => numbers.includes(index + 1));

const againstPytorch = {
  backend: "cuda",
  budgetSeconds: 180,
  against: [pytorch],
  timing: { between: true },
} as const;

export const attentionSuites: readonly Suite[] = [
  kernelSuite({
    name: "cuda-attention-decode",
    ...againstPytorch,
    workload: decoding.map(inBf16),
    targets: [{ atLeast: 1.15 }, { atLeast: 0.95, worst: 1 }],
  }),
  kernelSuite({
    name: "cuda-attention-prefill",
    ...againstPytorch,
    workload: prompts.map(inBf16),
    targets: [{ atLeast: 1 }, { atLeast: 0.9, worst: 3 }],
  }),
  kernelSuite({
    name: "webgpu-attention",
    backend: "webgpu",
    workload: [...numbered(prompts, [2, 3, 6, 8]), ...numbered(decoding, [1, 2, 4, 7])].map(
      asOnnxRuntimeHasIt,
    ),
    budgetSeconds: 180,
    against: [webGpuShaders],
    targets: [{ atLeast: 2 }],
  }),
];
