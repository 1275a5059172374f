import type { Device } from "../device.js";
import { DeviceError } from "../device-error.js";
import { WebGpuDevice } from "./webgpu-device.js";

/** What to ask of an adapter. */
export interface WebGpuOptions {
  /** The limits that every WebGPU device has, or (the default) the most that the adapter offers. */
  readonly limits?: "default" | "adapter";
  /** Enabled where the adapter has them. By default `shader-f16`, `subgroups` and `timestamp-query`. */
  readonly features?: readonly string[];
}

const usefulFeatures = ["shader-f16", "subgroups", "timestamp-query"];

const computeLimits = [
  "maxBufferSize",
  "maxComputeInvocationsPerWorkgroup",
  "maxComputeWorkgroupSizeX",
  "maxComputeWorkgroupSizeY",
  "maxComputeWorkgroupStorageSize",
  "maxStorageBufferBindingSize",
  "maxStorageBuffersPerShaderStage",
] as const;

/**
 * The `GPUDevice` that {@link requestWebGpuDevice} opens, for a caller that also uses it directly.
 *
 * @param gpu - `navigator.gpu`, or what `loadDawn` gives under Node.
 * @param options - The limits and the features to ask for. With `{}`, they are all that help.
 * @example
 * ```js
 * import { requestGpuDevice } from "@kernelpick/gpu-backend/webgpu";
 *
 * const gpuDevice = await requestGpuDevice(navigator.gpu, { limits: "default", features: [] });
 * console.log(gpuDevice.limits.maxComputeInvocationsPerWorkgroup); // → 256
 * ```
 */
export async function requestGpuDevice(
  gpu: GPU,
  { limits = "adapter", features = usefulFeatures }: WebGpuOptions,
): Promise<GPUDevice> {
  const adapter = await gpu.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) throw new DeviceError("unavailable", "WebGPU found no adapter");
  const raised = limits === "adapter" ? computeLimits : [];
  try {
    return await adapter.requestDevice({
      requiredFeatures: features.filter((name): name is GPUFeatureName =>
        adapter.features.has(name),
      ),
      requiredLimits: Object.fromEntries(raised.map((name) => [name, adapter.limits[name]])),
    });
  } catch (cause) {
    throw new DeviceError("unavailable", `the WebGPU adapter gave no device: ${cause}`, { cause });
  }
}

/**
 * Opens the fastest adapter of `gpu`, which in a browser is `navigator.gpu`.
 *
 * @param gpu - `navigator.gpu`, or what `loadDawn` gives under Node.
 * @param options - The limits and the features to ask for, if not all that help.
 * @example
 * ```js
 * import { requestWebGpuDevice } from "@kernelpick/gpu-backend/webgpu";
 *
 * const device = await requestWebGpuDevice(navigator.gpu);
 * console.log(device.info.language); // → wgsl
 * device.dispose();
 * ```
 */
export async function requestWebGpuDevice(gpu: GPU, options: WebGpuOptions = {}): Promise<Device> {
  return new WebGpuDevice(await requestGpuDevice(gpu, options), { owned: true });
}
