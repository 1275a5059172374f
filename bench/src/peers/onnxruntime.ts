import { readFileSync } from "node:fs";
import { importPeer, require } from "./installed.js";
import { onnxPackages } from "./onnx-model.js";

export interface OrtTensor {
  readonly data: ArrayBufferView;
  readonly gpuBuffer: GPUBuffer;
  getData(): Promise<ArrayBufferView>;
}

export interface OrtSession {
  run(feeds: Record<string, OrtTensor>): Promise<Record<string, OrtTensor>>;
  release(): Promise<void>;
}

export interface OnnxRuntime {
  readonly env: {
    readonly versions: { readonly web: string };
    readonly wasm: { numThreads: number; wasmBinary: Uint8Array };
    readonly webgpu: { readonly device: Promise<GPUDevice> };
  };
  readonly InferenceSession: { create(model: Uint8Array, options: object): Promise<OrtSession> };
  readonly Tensor: {
    new (type: string, data: ArrayBufferView, dims: number[]): OrtTensor;
    fromGpuBuffer(buffer: GPUBuffer, options: { dataType: string; dims: number[] }): OrtTensor;
  };
}

export const onnxRuntimePackages: string[] = ["onnxruntime-web", ...onnxPackages];

/** On one thread. WebGPU needs `installWebGpuGlobals` first. */
export async function openOnnxRuntime(device: "wasm" | "webgpu"): Promise<OnnxRuntime> {
  const ort = await importPeer<OnnxRuntime>(`onnxruntime-web${device === "wasm" ? "" : "/webgpu"}`);
  ort.env.wasm.numThreads = 1;
  if (device === "webgpu") {
    const binary = require.resolve("onnxruntime-web/ort-wasm-simd-threaded.asyncify.wasm");
    ort.env.wasm.wasmBinary = readFileSync(binary);
  }
  return ort;
}
