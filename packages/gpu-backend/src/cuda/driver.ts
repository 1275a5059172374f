import { DeviceError, type DeviceFault } from "../device-error.js";
import { bindChecked, loadNative, receiveInteger } from "./native.js";

const signatures = {
  cuInit: "uint",
  cuDriverGetVersion: "void*",
  cuDeviceGetCount: "void*",
  cuDeviceGet: "void*, int",
  cuDeviceGetName: "void*, int, int",
  cuDeviceGetAttribute: "void*, int, int",
  cuDeviceTotalMem_v2: "void*, int",
  cuDevicePrimaryCtxRetain: "void*, int",
  cuDevicePrimaryCtxRelease_v2: "int",
  cuCtxSetCurrent: "uint64",
  cuMemAlloc_v2: "void*, size_t",
  cuMemFree_v2: "uint64",
  cuMemcpyHtoDAsync_v2: "uint64, void*, size_t, uint64",
  cuMemcpyDtoHAsync_v2: "void*, uint64, size_t, uint64",
  cuMemcpyDtoDAsync_v2: "uint64, uint64, size_t, uint64",
  cuMemsetD32Async: "uint64, uint, size_t, uint64",
  cuModuleLoadData: "void*, void*",
  cuModuleUnload: "uint64",
  cuModuleGetFunction: "void*, uint64, str",
  cuFuncSetAttribute: "uint64, int, int",
  cuLaunchKernelEx: "void*, uint64, void*, void*",
  cuStreamCreate: "void*, uint",
  cuStreamDestroy_v2: "uint64",
  cuStreamSynchronize: "uint64",
  cuStreamBeginCapture_v2: "uint64, int",
  cuStreamEndCapture: "uint64, void*",
  cuGraphInstantiateWithFlags: "void*, uint64, uint64",
  cuGraphUpload: "uint64, uint64",
  cuGraphLaunch: "uint64, uint64",
  cuGraphDestroy: "uint64",
  cuGraphExecDestroy: "uint64",
  cuEventCreate: "void*, uint",
  cuEventDestroy_v2: "uint64",
  cuEventRecord: "uint64, uint64",
  cuEventElapsedTime: "void*, uint64, uint64",
  cuTensorMapEncodeIm2col:
    "uint64, int, uint, uint64, void*, void*, void*, void*, uint, uint, void*, int, int, int, int",
  cuTensorMapEncodeTiled:
    "uint64, int, uint, uint64, void*, void*, void*, void*, int, int, int, int",
};

/** The functions of CUDA's driver API that are used here. Each throws a {@link DeviceError}. */
export type Driver = Record<keyof typeof signatures, (...values: unknown[]) => void>;

let loaded: Driver | undefined;

/** Loads and initialises the driver, once for the process. */
export function loadDriver(): Driver {
  if (loaded) return loaded;
  // Only the system's own will do: toolkits hold stubs and other releases under the same name.
  const library = loadNative("libcuda.so.1");
  if (!library) throw new DeviceError("unavailable", "cannot load NVIDIA's driver (libcuda.so.1)");
  const getErrorString = library.func("int cuGetErrorString(int, _Out_ const char**)");
  const errorFor = (name: string, status: number): DeviceError => {
    const text: [string | null] = [null];
    getErrorString(status, text);
    const fault = name === "cuInit" ? "unavailable" : faultOf(status);
    return new DeviceError(fault, `${text[0] ?? "unknown error"} (${name} gave ${status})`);
  };
  let driver: Driver;
  try {
    driver = bindChecked(library, signatures, errorFor);
  } catch (cause) {
    throw new DeviceError("unavailable", "NVIDIA's driver is older than CUDA 12", { cause });
  }
  driver.cuInit(0);
  loaded = driver;
  return driver;
}

/** The newest CUDA that the driver serves, such as 12030 for 12.3. */
export function cudaVersionOf(driver: Driver): number {
  return receiveInteger((version) => driver.cuDriverGetVersion(version));
}

/** For cleaning up: once a kernel has crashed every call fails, and that was already reported. */
export function ignoringFaults(release: () => void): void {
  try {
    release();
  } catch (error) {
    if (!(error instanceof DeviceError)) throw error;
  }
}

const outOfMemory = 2;
/** Illegal address, watchdog, assert, and the faults from a bad stack to a trap. */
const crashes = new Set([700, 702, 710, 714, 715, 716, 717, 718, 719]);
/** Device unavailable, uncorrectable memory error, context destroyed, unknown. */
const losses = new Set([46, 214, 709, 999]);

function faultOf(status: number): DeviceFault {
  if (status === outOfMemory) return "out-of-memory";
  if (crashes.has(status)) return "crashed";
  return losses.has(status) ? "device-lost" : "launch-failed";
}
