/**
 * WebGPU under Node, through Dawn. It needs the `webgpu` package.
 * @module
 */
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

/** What the package's prebuilt binary was built for. */
const requirements =
  "Linux with glibc 2.34 and GCC 12's libstdc++ or later, macOS 26 or later, or Windows";

/** Never released: Dawn aborts the process if one of these is collected while a device lives. */
const instances = new Map<string, Promise<GPU>>();

function instanceWith(flags: string[]): Promise<GPU> {
  const instance =
    instances.get(flags.join()) ??
    import("webgpu").then(
      ({ create }) => create(flags),
      (cause: NodeJS.ErrnoException) => {
        const [reason] = cause.message.split("\n");
        const message =
          cause.code === "ERR_MODULE_NOT_FOUND"
            ? "the package webgpu is not installed"
            : `the webgpu package's binary does not load; it needs ${requirements} (${reason})`;
        throw new DeviceError("unavailable", message, { cause });
      },
    );
  instances.set(flags.join(), instance);
  return instance;
}

/**
 * Dawn's counterpart of a browser's `navigator.gpu`, from the optional `webgpu` package.
 *
 * @example
 * ```js
 * import { loadDawn } from "@kernelpick/gpu-backend/dawn";
 * import { requestGpuDevice } from "@kernelpick/gpu-backend/webgpu";
 *
 * const gpuDevice = await requestGpuDevice(await loadDawn(), {});
 * console.log(gpuDevice.adapterInfo.description);
 * gpuDevice.destroy();
 * ```
 */
export function loadDawn(): Promise<GPU> {
  return instanceWith(toggles);
}

/**
 * Opens a WebGPU device under Node.
 *
 * @param options - The limits and the features to ask for, and whether to hold the card's clock
 * steady.
 * @example
 * ```js
 * import { openDawnDevice } from "@kernelpick/gpu-backend/dawn";
 *
 * const device = await openDawnDevice();
 * console.log(device.info.backend); // → webgpu
 * device.dispose();
 * ```
 */
export async function openDawnDevice(options: DawnOptions = {}): Promise<Device> {
  const device = await requestGpuDevice(await loadDawn(), options);
  if (options.steadyClock && device.adapterInfo.vendor === "nvidia") steadyNvidiaClock();
  const { version } = createRequire(import.meta.url)("webgpu/package.json");
  return new WebGpuDevice(device, { owned: true, compiler: `Dawn (webgpu ${version})` });
}

/**
 * Validates WGSL through Dawn's null back end, which needs no GPU or driver. It stops short of a
 * pipeline, whose limits are each device's own, and describes a typical desktop card.
 * @internal
 */
export async function openWgslValidator(): Promise<Pick<Device, "info" | "compile" | "dispose">> {
  const gpuDevice = await requestGpuDevice(await instanceWith(["backend=null"]), {});
  const device = new WebGpuDevice(gpuDevice, { owned: true });
  const limits = { ...device.info.limits, threadsPerGroup: 1024, sharedBytesPerGroup: 2 ** 15 };
  return {
    info: { ...device.info, limits },
    async compile(code) {
      gpuDevice.pushErrorScope("validation");
      gpuDevice.createShaderModule({ code });
      const error = await gpuDevice.popErrorScope();
      if (error) throw new DeviceError("compile-failed", error.message.split("\n\n")[0] ?? "");
      return { dispose: () => undefined };
    },
    dispose: () => device.dispose(),
  };
}
