import type { BufferRange, DeviceBuffer } from "../device.js";
import { DeviceError } from "../device-error.js";

/** WebGPU's `GPUBufferUsage` flags, which are a global in browsers only. */
export const usage = {
  mapRead: 0x1,
  copySource: 0x4,
  copyTarget: 0x8,
  uniform: 0x40,
  storage: 0x80,
  queryResolve: 0x200,
} as const;

/** The coarsest alignment that WebGPU may ask of a binding. */
export const bindingAlignment = 256;

export function roundUp(bytes: number, multiple: number): number {
  return Math.ceil(bytes / multiple) * multiple;
}

export class WebGpuBuffer implements DeviceBuffer {
  readonly gpuBuffer: GPUBuffer;
  readonly bytes: number;

  constructor(gpuBuffer: GPUBuffer, bytes: number) {
    this.gpuBuffer = gpuBuffer;
    this.bytes = bytes;
  }

  dispose(): void {
    this.gpuBuffer.destroy();
  }
}

/**
 * Presents a buffer of the caller's to a WebGPU device. Disposing of the result destroys it.
 *
 * @param gpuBuffer - A buffer of the `GPUDevice` that will use it.
 * @example
 * ```js
 * import { rangeOf } from "@kernelpick/gpu-backend";
 * import { requestGpuDevice, webGpuBuffer } from "@kernelpick/gpu-backend/webgpu";
 *
 * const gpuDevice = await requestGpuDevice(navigator.gpu, {});
 * const mine = gpuDevice.createBuffer({ size: 64, usage: GPUBufferUsage.STORAGE });
 * console.log(rangeOf(webGpuBuffer(mine)).bytes); // → 64
 * ```
 */
export function webGpuBuffer(gpuBuffer: GPUBuffer): DeviceBuffer {
  return new WebGpuBuffer(gpuBuffer, gpuBuffer.size);
}

/**
 * The `GPUBuffer` behind a range of a WebGPU device.
 * @internal
 */
export function gpuBufferOf({ buffer }: BufferRange): GPUBuffer {
  if (buffer instanceof WebGpuBuffer) return buffer.gpuBuffer;
  throw new DeviceError("launch-failed", "the buffer is not a WebGPU device's");
}

/** The first bytes of a mappable buffer, once the work submitted so far is done. */
export async function readMapped(staging: GPUBuffer, bytes: number): Promise<ArrayBuffer> {
  await staging.mapAsync(usage.mapRead);
  const data = staging.getMappedRange().slice(0, bytes);
  staging.unmap();
  return data;
}
