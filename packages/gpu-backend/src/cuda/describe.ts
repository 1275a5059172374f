import type { DeviceInfo } from "../device.js";
import type { Driver } from "./driver.js";
import {
  bindFunctions,
  loadLibrary,
  receiveHandle,
  receiveInteger,
  receiveText,
} from "./native.js";

const attributes = {
  threadsPerBlock: 1,
  gridX: 5,
  gridY: 6,
  gridZ: 7,
  multiprocessors: 16,
  cacheBytes: 38,
  major: 75,
  minor: 76,
  sharedBytesOptIn: 97,
};

/** Asks the driver about one card. */
export function describeCard(driver: Driver, card: number, compiler: string): DeviceInfo {
  const attribute = (name: keyof typeof attributes): number =>
    receiveInteger((value) => driver.cuDeviceGetAttribute(value, attributes[name], card));
  const capability = 10 * attribute("major") + attribute("minor");
  const memoryBytes = Number(receiveHandle((bytes) => driver.cuDeviceTotalMem_v2(bytes, card)));
  return {
    backend: "cuda",
    language: "cuda",
    name: receiveText(256, (name) => driver.cuDeviceGetName(name, 256, card)),
    vendor: "nvidia",
    architecture: `sm_${capability}`,
    driver: driverVersion(driver),
    compiler,
    features: [
      ...(capability >= 80 ? ["cp.async", "mma"] : []),
      ...(capability >= 90 ? ["tma", "clusters"] : []),
      // Later architectures dropped it.
      ...(capability === 90 ? ["wgmma"] : []),
    ],
    limits: {
      threadsPerGroup: attribute("threadsPerBlock"),
      sharedBytesPerGroup: attribute("sharedBytesOptIn"),
      groupsX: attribute("gridX"),
      groupsY: attribute("gridY"),
      groupsZ: attribute("gridZ"),
      bufferBytes: memoryBytes,
      bindingBytes: memoryBytes,
      // A launch takes 4 KiB of parameters.
      bindings: 512,
    },
    computeUnits: attribute("multiprocessors"),
    subgroupMin: 32,
    subgroupMax: 32,
    cacheBytes: attribute("cacheBytes"),
    memoryBytes,
    software: false,
  };
}

/** The driver API knows only its CUDA version; the release's number comes from NVML. */
function driverVersion(driver: Driver): string {
  const number = receiveInteger((version) => driver.cuDriverGetVersion(version));
  const cuda = `CUDA ${Math.floor(number / 1000)}.${(number % 1000) / 10}`;
  try {
    const nvml = bindFunctions(loadLibrary("NVML", ["libnvidia-ml.so.1"]), {
      nvmlInit_v2: "",
      nvmlSystemGetDriverVersion: "void*, uint",
      nvmlShutdown: "",
    });
    nvml.nvmlInit_v2();
    const release = receiveText(80, (text) => nvml.nvmlSystemGetDriverVersion(text, 80));
    nvml.nvmlShutdown();
    return release ? `${release}, ${cuda}` : cuda;
  } catch {
    // Containers often leave NVML out.
    return cuda;
  }
}
