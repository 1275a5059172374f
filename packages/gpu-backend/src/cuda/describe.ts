import type { DeviceInfo } from "../device.js";
import { cudaVersionOf, type Driver } from "./driver.js";
import { bindFunctions, loadNative, receiveHandle, receiveInteger, receiveText } from "./native.js";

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

/** A launch takes 4 KiB of parameters. */
const mostArguments = 512;

/** Asks the driver about one card. */
export function describeCard(driver: Driver, card: number): Omit<DeviceInfo, "compiler"> {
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
    features: featuresOf(capability),
    limits: {
      threadsPerGroup: attribute("threadsPerBlock"),
      sharedBytesPerGroup: attribute("sharedBytesOptIn"),
      groupsX: attribute("gridX"),
      groupsY: attribute("gridY"),
      groupsZ: attribute("gridZ"),
      bufferBytes: memoryBytes,
      bindingBytes: memoryBytes,
      bindings: mostArguments,
    },
    computeUnits: attribute("multiprocessors"),
    subgroupMin: 32,
    subgroupMax: 32,
    cacheBytes: attribute("cacheBytes"),
    memoryBytes,
    software: false,
  };
}

function featuresOf(capability: number): string[] {
  return [
    ...(capability >= 80 ? ["cp.async", "mma"] : []),
    ...(capability >= 89 ? ["fp8"] : []),
    ...(capability >= 90 ? ["tma", "clusters"] : []),
    // Later architectures dropped it.
    ...(capability === 90 ? ["wgmma"] : []),
  ];
}

/** The shared memory that a block may opt in to, in KiB. The other architectures allow 99. */
const sharedKiB: Readonly<Record<number, number>> = {
  ...{ 70: 96, 72: 96, 75: 64, 80: 163, 87: 163 },
  ...{ 90: 227, 100: 227, 103: 227, 110: 227 },
};

/**
 * A typical card of an architecture such as `sm_90`, to compile for where there is none to ask.
 * @internal
 */
export function nominalCard(architecture: string): DeviceInfo {
  const capability = Number(architecture.slice("sm_".length));
  const memoryBytes = 2 ** 34;
  return {
    backend: "cuda",
    language: "cuda",
    name: architecture,
    vendor: "nvidia",
    architecture,
    driver: "",
    compiler: "",
    features: featuresOf(capability),
    limits: {
      threadsPerGroup: 1024,
      sharedBytesPerGroup: 1024 * (sharedKiB[capability] ?? 99),
      groupsX: 2 ** 31 - 1,
      groupsY: 65535,
      groupsZ: 65535,
      bufferBytes: memoryBytes,
      bindingBytes: memoryBytes,
      bindings: mostArguments,
    },
    computeUnits: 100,
    subgroupMin: 32,
    subgroupMax: 32,
    cacheBytes: 2 ** 25,
    memoryBytes,
    software: false,
  };
}

/** The driver API knows only its CUDA version; the release's number comes from NVML. */
function driverVersion(driver: Driver): string {
  const number = cudaVersionOf(driver);
  const cuda = `CUDA ${Math.floor(number / 1000)}.${(number % 1000) / 10}`;
  // Containers often leave NVML out.
  const library = loadNative("libnvidia-ml.so.1");
  if (!library) return cuda;
  const nvml = bindFunctions(library, {
    nvmlInit_v2: "",
    nvmlSystemGetDriverVersion: "void*, uint",
    nvmlShutdown: "",
  });
  nvml.nvmlInit_v2();
  const release = receiveText(80, (text) => nvml.nvmlSystemGetDriverVersion(text, 80));
  nvml.nvmlShutdown();
  return release ? `${release}, ${cuda}` : cuda;
}
