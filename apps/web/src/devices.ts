import type { Settings } from "./engine/engine.js";

/** Something to tune on. */
export interface Offer {
  readonly backend: Settings["backend"];
  readonly label: string;
}

const webAssembly: Offer = { backend: "wasm", label: "WebAssembly SIMD" };

/** The best comes first. */
export async function offeredDevices(): Promise<[Offer, ...Offer[]]> {
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) return [webAssembly];
  const { vendor, architecture, isFallbackAdapter } = adapter.info;
  const name = isFallbackAdapter ? "on the CPU" : `${vendor} ${architecture}`.trim();
  const webGpu: Offer = { backend: "webgpu", label: name ? `WebGPU, ${name}` : "WebGPU" };
  return isFallbackAdapter ? [webAssembly, webGpu] : [webGpu, webAssembly];
}
