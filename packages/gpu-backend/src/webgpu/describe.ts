import type { DeviceInfo } from "../device.js";

const mebibyte = 2 ** 20;

/**
 * WebGPU tells neither, so these are guesses at a large card of each vendor. Guessing high is the
 * safe side: it only splits work more finely, and rotates more operands to keep a cache cold.
 */
const estimates = new Map([
  ["nvidia", { computeUnits: 128, cacheBytes: 64 * mebibyte }],
  ["amd", { computeUnits: 64, cacheBytes: 64 * mebibyte }],
  ["apple", { computeUnits: 32, cacheBytes: 32 * mebibyte }],
]);
const smallGpu = { computeUnits: 16, cacheBytes: 8 * mebibyte };
const softwareGpu = { computeUnits: 4, cacheBytes: mebibyte };

/** Describes what the device has enabled, which may be less than its adapter offers. */
export function describeDevice(device: GPUDevice, compiler: string): DeviceInfo {
  const { adapterInfo: adapter, limits } = device;
  const vendor = adapter.vendor.toLowerCase();
  const hasSubgroups = device.features.has("subgroups");
  return {
    backend: "webgpu",
    language: "wgsl",
    name: adapter.device || `${adapter.vendor} ${adapter.architecture}`.trim() || "WebGPU",
    vendor,
    architecture: adapter.architecture,
    driver: adapter.description,
    compiler,
    features: [...device.features].sort(),
    limits: {
      threadsPerGroup: Math.min(
        limits.maxComputeInvocationsPerWorkgroup,
        limits.maxComputeWorkgroupSizeX,
      ),
      sharedBytesPerGroup: limits.maxComputeWorkgroupStorageSize,
      groupsX: limits.maxComputeWorkgroupsPerDimension,
      groupsY: limits.maxComputeWorkgroupsPerDimension,
      groupsZ: limits.maxComputeWorkgroupsPerDimension,
      bufferBytes: limits.maxBufferSize,
      bindingBytes: Math.min(limits.maxStorageBufferBindingSize, limits.maxBufferSize),
      bindings: limits.maxStorageBuffersPerShaderStage,
    },
    ...(adapter.isFallbackAdapter ? softwareGpu : (estimates.get(vendor) ?? smallGpu)),
    subgroupMin: hasSubgroups ? adapter.subgroupMinSize : 0,
    subgroupMax: hasSubgroups ? adapter.subgroupMaxSize : 0,
    memoryBytes: Math.min(Math.max(limits.maxBufferSize, 2048 * mebibyte), 8192 * mebibyte),
    software: adapter.isFallbackAdapter,
  };
}
