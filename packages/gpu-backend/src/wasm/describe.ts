import type { DeviceInfo } from "../device.js";
import { type Assembler, assemblerName } from "./assembler.js";
import { heapBytes } from "./heap.js";

/** An instruction of each feature. An engine rejects a whole module for one that it lacks. */
const probes = {
  simd: "(f32x4.add (local.get 0) (local.get 0))",
  "relaxed-simd": "(f32x4.relaxed_madd (local.get 0) (local.get 0) (local.get 0))",
};

/** Names the processor and the engine. A browser keeps the processor to itself. */
function describeHost(): Pick<DeviceInfo, "name" | "vendor" | "architecture" | "driver"> {
  const os = globalThis.process?.getBuiltinModule?.("node:os");
  const name = os?.cpus()[0]?.model.trim() || "WebAssembly";
  return {
    name,
    vendor: name.match(/amd|intel|apple/i)?.[0].toLowerCase() ?? "",
    architecture: os?.arch() ?? "",
    driver: globalThis.process ? `V8 ${process.versions.v8}` : navigator.userAgent,
  };
}

/** Node 20 hides relaxed SIMD behind a flag, and tuned kernels need it. Later versions have no such flag. */
function enableRelaxedSimd(): void {
  if (!globalThis.process?.versions?.node?.startsWith("20.")) return;
  process.getBuiltinModule?.("node:v8").setFlagsFromString("--experimental-wasm-relaxed-simd");
}

export function describeEngine(assemble: Assembler): DeviceInfo {
  enableRelaxedSimd();
  const features = Object.entries(probes)
    .filter(([, body]) => WebAssembly.validate(assemble(`(func (param v128) (drop ${body}))`)))
    .map(([feature]) => feature);
  return {
    backend: "wasm",
    language: "wat",
    ...describeHost(),
    compiler: assemblerName,
    features,
    limits: {
      threadsPerGroup: 1,
      sharedBytesPerGroup: 0,
      groupsX: 1,
      groupsY: 1,
      groupsZ: 1,
      bufferBytes: heapBytes,
      bindingBytes: heapBytes,
      bindings: 1000,
    },
    computeUnits: 1,
    subgroupMin: 0,
    subgroupMax: 0,
    cacheBytes: 32 * 2 ** 20,
    memoryBytes: heapBytes,
    software: false,
  };
}
