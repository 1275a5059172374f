/** Selectors asked about shapes that were never timed. */
import { exported, untunedAgainstCublas } from "../kernels/further-races.js";
import { kernelSuite } from "../kernels/kernel-suite.js";
import { pageSuite } from "../kernels/page-suite.js";
import type { Suite } from "../suite.js";

/** Llama 3 8B's four weights. */
export const llamaAt = (tokens: string): string[] =>
  [
    [6144, 4096],
    [4096, 4096],
    [28672, 4096],
    [4096, 14336],
  ].map(([m, k]) => `gemm:m=${m},n=${tokens},k=${k},type=bf16,transA=T`);

/** BERT base's products, and TinyLlama's 4-bit ones for a token and for a prompt. */
const bertAndTinyLlama = [
  "gemm:m=768|3072,n=32|384,k=768",
  "gemm:m=768,n=32|384,k=3072",
  "gemm:m=384,n=384,k=64,batch=12",
  "gemm:m=64,n=384,k=384,batch=12",
  "gemm:m=2048|2560|5632|32000,n=1|128,k=2048,typeA=q4,blockSize=32",
  "gemm:m=2048,n=1|128,k=5632,typeA=q4,blockSize=32",
];

const onWasm = {
  backend: "wasm",
  workload: ["gemm:m=384|1536,n=1|9|64,k=384", "gemm:m=384,n=1|9|64,k=1536"],
  neighbours: 48,
  budgetSeconds: 60,
  against: "untuned",
  targets: [{ atLeast: 0.98 }],
} as const;

export const selectorSuites: readonly Suite[] = [
  kernelSuite({
    name: "cuda-ranges-vendor",
    backend: "cuda",
    workload: llamaAt("1..4096"),
    timed: llamaAt("1|4|12|32|80|192|384|700|1300|2800"),
    budgetSeconds: 120,
    vendor: true,
    against: "cublas",
    timing: { between: true },
    further: [exported],
    targets: [{ atLeast: 1.03 }, { worst: 1, atLeast: 0.96 }],
  }),
  kernelSuite({
    name: "cuda-neighbours",
    backend: "cuda",
    workload: [{ data: "workloads/cublaslt-llama-bert.log" }],
    neighbours: 84,
    budgetSeconds: 60,
    against: "untuned",
    further: [exported, untunedAgainstCublas(0.97)],
    targets: [{ atLeast: 1.02 }, { worst: 1, atLeast: 0.92 }],
  }),
  pageSuite({
    name: "webgpu-neighbours",
    workload: bertAndTinyLlama,
    neighbours: 48,
    budgetSeconds: 60,
    leastTrialsPerSecond: 25,
    targets: [{ atLeast: 1.05 }, { worst: 1, atLeast: 0.9 }],
  }),
  kernelSuite({ name: "wasm-neighbours", ...onWasm }),
  kernelSuite({ name: "wasm-neighbours-busy", ...onWasm, busyProcesses: 2 }),
];
