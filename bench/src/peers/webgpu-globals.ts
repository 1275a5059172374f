import { loadDawn } from "@kernelpick/gpu-backend/dawn";
import { importPeer } from "./installed.js";

/** Gives Node the globals of a browser with WebGPU, which the libraries look for as they load. */
export async function installWebGpuGlobals(): Promise<void> {
  const { globals } = await importPeer<{ globals: object }>("webgpu");
  Object.assign(globalThis, globals);
  const navigator = { gpu: await loadDawn(), userAgent: "node" };
  Object.defineProperty(globalThis, "navigator", { value: navigator });
}
