/** The part of onnxruntime's interface that the adapter uses, so that it depends on no version. */
import type { DataType, TensorData } from "../tensor.js";

export interface OrtTensor {
  readonly type: DataType;
  readonly dims: readonly number[];
  readonly location: string;
  readonly data: TensorData[DataType];
  readonly gpuBuffer: GPUBuffer;
}

export type FileContents = string | Blob | ArrayBuffer | ArrayBufferView;

export type Provider = string | { readonly name: string; readonly device?: GPUDevice };

export interface OrtSessionOptions {
  readonly executionProviders?: readonly Provider[];
  readonly externalData?: readonly (string | { path: string; data: FileContents })[];
  readonly freeDimensionOverrides?: Readonly<Record<string, number>>;
  readonly preferredOutputLocation?: string | Readonly<Record<string, string>>;
}

export interface Ort {
  readonly env: {
    readonly wasm?: { readonly numThreads?: number };
    readonly webgpu?: { device?: GPUDevice | Promise<GPUDevice> };
  };
  readonly InferenceSession: { create(...given: unknown[]): Promise<unknown> };
  readonly Tensor: {
    new (type: DataType, data: ArrayBufferView, dims: readonly number[]): OrtTensor;
    fromGpuBuffer(buffer: object, options: object): OrtTensor;
  };
  registerBackend(name: string, backend: object, priority: number): void;
}
