import { homedir } from "node:os";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import type { Backend, Device } from "@kernelpick/gpu-backend";
import { openCudaDevice } from "@kernelpick/gpu-backend/cuda";
import { openDawnDevice } from "@kernelpick/gpu-backend/dawn";
import { openWasmDevice } from "@kernelpick/gpu-backend/wasm";

/** Opens a device in this process, set up for timing as a runner's is. */
export function openDevice(backend: Backend): Promise<Device> {
  switch (backend) {
    case "cuda": {
      // The runner has just compiled the same kernels into this folder.
      const caches = process.env.XDG_CACHE_HOME || join(homedir(), ".cache");
      return openCudaDevice({ cacheFolder: join(caches, "kernelpick") });
    }
    case "webgpu":
      return openDawnDevice({ limits: "adapter", steadyClock: true });
    case "wasm":
      // Every side gets relaxed SIMD, and optimised code from its first call.
      if (process.versions.node.startsWith("20."))
        setFlagsFromString("--experimental-wasm-relaxed-simd");
      setFlagsFromString("--no-liftoff --no-wasm-dynamic-tiering");
      return openWasmDevice();
  }
}
