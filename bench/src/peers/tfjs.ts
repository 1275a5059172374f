import { require } from "./installed.js";

export interface Tensor {
  readonly dataId: object;
  data(): Promise<Float32Array>;
  dataSync(): Float32Array;
  dispose(): void;
}

export interface WebGpuBackend {
  readonly device: GPUDevice;
  readonly commandEncoder: GPUCommandEncoder;
  computePassEncoder: GPUComputePassEncoder;
  readonly tensorMap: { get(dataId: object): { resource: GPUBuffer } };
  ensureCommandEncoderReady(): void;
  endComputePassEncoder(): void;
  submitQueue(): void;
}

type Convolve = (
  input: Tensor,
  weights: Tensor,
  strides: number[],
  pad: number | "valid",
  layout: "NHWC",
  dilations: number[],
) => Tensor;

export interface Tfjs {
  tensor(
    values: Float32Array | { buffer: GPUBuffer; zeroCopy: true },
    shape: number[],
    type?: "float32",
  ): Tensor;
  matMul(left: Tensor, right: Tensor): Tensor;
  readonly conv2d: Convolve;
  readonly depthwiseConv2d: Convolve;
  topk(scores: Tensor, k: number): { values: Tensor; indices: Tensor };
  tidy<Result>(work: () => Result): Result;
  dispose(held: object): void;
  env(): { set(flag: string, value: number | boolean): void; getBool(flag: string): boolean };
  setBackend(name: string): Promise<boolean>;
  backend(): WebGpuBackend;
}

const core = "@tensorflow/tfjs-core";

export const tfjsPackages: Record<"wasm" | "webgpu", string[]> = {
  wasm: [core, "@tensorflow/tfjs-backend-wasm"],
  webgpu: [core, "@tensorflow/tfjs-backend-webgpu"],
};

export async function openTfjsWasm(): Promise<Tfjs> {
  const tf: Tfjs = require(core);
  require("@tensorflow/tfjs-backend-wasm").setThreadsCount(1);
  await tf.setBackend("wasm");
  if (!tf.env().getBool("WASM_HAS_SIMD_SUPPORT")) throw new Error("tfjs found no SIMD");
  return tf;
}

/** Needs `installWebGpuGlobals` first. */
export async function openTfjsWebGpu(flags: Record<string, number | boolean> = {}): Promise<Tfjs> {
  const tf: Tfjs = require(core);
  require("@tensorflow/tfjs-backend-webgpu");
  for (const [flag, value] of Object.entries(flags)) tf.env().set(flag, value);
  if (!(await tf.setBackend("webgpu"))) throw new Error("tfjs found no WebGPU");
  return tf;
}
