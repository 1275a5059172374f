import { createRequire } from "node:module";
import type { Device } from "../device.js";
import { DeviceError } from "../device-error.js";
import { requestGpuDevice, type WebGpuOptions } from "../webgpu/request.js";
import { WebGpuDevice } from "../webgpu/webgpu-device.js";
import { steadyNvidiaClock } from "./steady-clock.js";

/** What to ask of Dawn. */
export interface DawnOptions extends WebGpuOptions {
  /** For timing: keeps an NVIDIA card from slowing down between bursts of work, until exit. */
  readonly steadyClock?: boolean;
}

/** Dawn rounds timestamps to 65 µs and hides f16 on NVIDIA's Vulkan driver, unless told otherwise. */
const toggles = [
  "disable-dawn-features=timestamp_quantization",
  "enable-dawn-features=vulkan_enable_f16_on_nvidia",
];

/** Never released: Dawn aborts the process if this is collected while a device lives. */
let instance: Promise<GPU> | undefined;

/** Dawn's counterpart of a browser's `navigator.gpu`, from the optional `webgpu` package. */
export function loadDawn(): Promise<GPU> {
  instance ??= import("webgpu").then(
    ({ create }) => create(toggles),
    (cause: unknown) => {
      throw new DeviceError("unavailable", `the webgpu package does not load: ${cause}`, { cause });
    },
  );
  return instance;
}

/** Opens a WebGPU device under Node. */
export async function openDawnDevice(options: DawnOptions = {}): Promise<Device> {
  const device = await requestGpuDevice(await loadDawn(), options);
  if (options.steadyClock && device.adapterInfo.vendor === "nvidia") steadyNvidiaClock();
  const { version } = createRequire(import.meta.url)("webgpu/package.json");
  return new WebGpuDevice(device, { owned: true, compiler: `Dawn (webgpu ${version})` });
}
