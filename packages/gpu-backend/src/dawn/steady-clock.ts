import { loadDriver } from "../cuda/driver.js";
import { receiveHandle, receiveInteger } from "../cuda/native.js";
import { DeviceError } from "../device-error.js";

/**
 * Under Vulkan alone, NVIDIA's driver lets a card fall towards its idle clock between short bursts
 * of work, which makes one kernel's time vary fivefold. While a CUDA context exists, it does not.
 * This opens one on the first card for the life of the process. It needs the driver and koffi.
 */
export function steadyNvidiaClock(): void {
  try {
    const driver = loadDriver();
    const card = receiveInteger((found) => driver.cuDeviceGet(found, 0));
    receiveHandle((retained) => driver.cuDevicePrimaryCtxRetain(retained, card));
  } catch (error) {
    // WebGPU works without CUDA, only with noisier times.
    if (!(error instanceof DeviceError)) throw error;
  }
}
