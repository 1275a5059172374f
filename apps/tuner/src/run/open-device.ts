import { setFlagsFromString } from "node:v8";
import { type Backend, type Device, DeviceError } from "@kernelpick/gpu-backend";

const openers: Readonly<Record<Backend, () => Promise<Device>>> = {
  cuda: async () => (await import("@kernelpick/gpu-backend/cuda")).openCudaDevice(),
  webgpu: async () => (await import("@kernelpick/gpu-backend/dawn")).openDawnDevice(),
  async wasm() {
    // Node 20 hides relaxed SIMD behind a flag that later versions need not know.
    if (process.versions.node.startsWith("20.")) {
      setFlagsFromString("--experimental-wasm-relaxed-simd");
    }
    return (await import("@kernelpick/gpu-backend/wasm")).openWasmDevice({ threads: "auto" });
  },
};

/** Opens a device in this process. `auto` is CUDA, else WebGPU on real hardware, else WebAssembly. */
export async function openDevice(backend: Backend | "auto"): Promise<Device> {
  if (backend !== "auto") return openers[backend]();
  for (const open of [openers.cuda, openers.webgpu]) {
    const device = await open().catch((error: unknown) => {
      if (error instanceof DeviceError && error.fault === "unavailable") return undefined;
      throw error;
    });
    if (device && !device.info.software) return device;
    device?.dispose();
  }
  return openers.wasm();
}
