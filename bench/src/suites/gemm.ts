import { kernelSuite } from "../kernels/kernel-suite.js";
import { pytorch } from "../peers/pytorch.js";
import { wasmGemms, wasmOnnxRuntime } from "../peers/wasm-gemm.js";
import { webGpuShaders } from "../peers/webgpu-shaders.js";
import type { Suite } from "../suite.js";

const dense = (shapes: number[][]): string[] =>
  shapes.map(([m, n, k]) => `gemm:m=${m},n=${n},k=${k}`);

const servers = { data: "workloads/deepbench-inference-server.csv" };
const serversInF16 = { ...servers, set: { type: "f16" } };

/** DeepBench's inference GEMMs for small devices. */
const devices = dense([
  [5124, 700, 2048],
  [35, 700, 2048],
  [3072, 1, 1024],
  [64, 1, 1216],
  [3072, 1500, 1024],
  [128, 1500, 1280],
  [3072, 1500, 128],
  [128, 1, 1024],
  [3072, 1, 128],
  [176, 1500, 1408],
  [4224, 1500, 176],
  [128, 1, 1408],
  [4224, 1, 128],
]);

const largerShapes = dense([
  [4096, 4096, 4096],
  [1024, 1024, 1024],
  [4096, 64, 4096],
  [35, 1500, 2560],
  [7680, 1, 2560],
  [512, 4, 32768],
]);

/** TinyLlama's 4-bit weights, for one token and for a prompt of 512. */
const tinyLlama = [1, 512].flatMap((n) =>
  [
    [2048, 2048],
    [2560, 2048],
    [5632, 2048],
    [2048, 5632],
    [32000, 2048],
  ].map(([m, k]) => `gemm:m=${m},n=${n},k=${k},typeA=q4,blockSize=32`),
);

/** The int8 BERT's products, for 32 and for 384 tokens. */
const integerBert = [32, 384].flatMap((n) =>
  dense([
    [768, n, 768],
    [3072, n, 768],
    [768, n, 3072],
  ]).map((sizes) => `${sizes},type=u8,typeA=i8,typeC=i32,transA=T,zeroPoints=true`),
);

/** Llama 3 8B's weights, for these numbers of tokens. */
const llama = (
  tokens: number[],
  fields: string = "type=bf16,typeA=q4,blockSize=128,weightLayout=packed",
): string[] =>
  tokens
    .flatMap((n) =>
      dense([
        [6144, n, 4096],
        [4096, n, 4096],
        [28672, n, 4096],
        [4096, n, 14336],
      ]),
    )
    .map((sizes) => `${sizes},${fields}`);

const againstPytorch = {
  backend: "cuda",
  budgetSeconds: 180,
  against: [pytorch],
  timing: { between: true },
} as const;
const onOneThread = {
  cache: "warm",
  rounds: 7,
  sampleMicros: 20_000,
  processorTime: true,
} as const;
const againstCublas = {
  backend: "cuda",
  against: "cublas",
  everyAlgorithm: true,
  budgetSeconds: 60,
} as const;

export const gemmSuites: readonly Suite[] = [
  kernelSuite({ name: "cuda-gemm-f32", ...againstCublas, workload: [servers] }),
  kernelSuite({
    name: "cuda-gemm-f16",
    ...againstCublas,
    workload: [serversInF16, "gemm:m=4096,n=4096,k=4096,type=f16"],
    budgetSeconds: 20,
  }),
  kernelSuite({
    name: "cuda-gemm-bf16-llm",
    ...againstCublas,
    workload: [{ data: "workloads/hipblaslt-bench-qwen3-32b.log" }],
  }),
  kernelSuite({
    name: "cuda-gemm-bf16-between",
    ...againstCublas,
    workload: llama([1, 4, 12, 32, 80, 192, 384, 700, 1300, 2800], "type=bf16,transA=T"),
    budgetSeconds: 20,
    timing: { between: true },
    targets: [{ atLeast: 1 }, { worst: 1, atLeast: 0.9 }],
  }),
  kernelSuite({
    name: "cuda-gemm-f16-vendor",
    ...againstCublas,
    workload: [serversInF16],
    vendor: true,
  }),
  kernelSuite({
    name: "cuda-gemm-unseen",
    ...againstCublas,
    workload: [
      "gemm:m=32..8192,n=8..8192,k=256..4096,transA=N|T,transB=N|T",
      "gemm:m=256..2048,n=1..64,k=4096..524288,transA=N|T,transB=N|T",
    ],
    timed: [{ data: "workloads/deepbench-training.csv" }],
    budgetSeconds: 180,
  }),
  kernelSuite({
    name: "webgpu-gemm-f32",
    backend: "webgpu",
    workload: [...devices, ...largerShapes],
    budgetSeconds: 50,
    against: [webGpuShaders],
  }),
  kernelSuite({
    name: "webgpu-gemm-q4",
    backend: "webgpu",
    workload: tinyLlama,
    budgetSeconds: 25,
    against: [webGpuShaders],
  }),
  kernelSuite({
    name: "wasm-gemm-f32",
    backend: "wasm",
    workload: devices,
    budgetSeconds: 120,
    against: wasmGemms,
    timing: onOneThread,
  }),
  kernelSuite({
    name: "wasm-gemm-quantised",
    backend: "wasm",
    workload: [...tinyLlama.filter((text) => text.includes(",n=1,")), ...integerBert],
    budgetSeconds: 60,
    against: [wasmOnnxRuntime],
    timing: onOneThread,
    targets: [{ atLeast: 1.3 }, { name: "8-bit integers", where: ({ key }) => key.includes("i8") }],
  }),
  kernelSuite({
    name: "cuda-gemm-q4",
    ...againstPytorch,
    workload: llama([1, 16, 64, 256]),
    budgetSeconds: 16,
    targets: [{ atLeast: 1.6 }],
  }),
  kernelSuite({
    name: "cuda-gemm-q4-long",
    ...againstPytorch,
    workload: llama([4096]),
    budgetSeconds: 3,
    targets: [{ atLeast: 0.8 }],
  }),
  kernelSuite({
    name: "cuda-gemm-fp8",
    ...againstPytorch,
    workload: ["row", "block"].flatMap((scales) =>
      llama([1, 16, 64, 256, 4096], `type=f8,typeC=bf16,transA=T,scales=${scales}`),
    ),
    budgetSeconds: 0,
    targets: [{ atLeast: 1.2 }, { worst: 1, atLeast: 0.85 }],
  }),
];
