import type { Dispatch, Program } from "../device.js";
import { DeviceError } from "../device-error.js";

/** A pipeline, with the layout that its entry point's own variables imply. */
export interface EntryPoint {
  readonly pipeline: GPUComputePipeline;
  readonly layout: () => GPUBindGroupLayout;
  /** Whether it can tell how long its bindings are. */
  readonly seesLengths: boolean;
}

class WebGpuProgram implements Program {
  readonly entryPoints: Map<string, EntryPoint>;

  constructor(entryPoints: Map<string, EntryPoint>) {
    this.entryPoints = entryPoints;
  }

  dispose(): void {
    this.entryPoints.clear();
  }
}

/** WebGPU has no reflection, so the names are read from the text. */
function entryPointNames(source: string): string[] {
  const code = source.replace(/\/\/.*|\/\*[\s\S]*?\*\//g, " ");
  const declarations = code.matchAll(/@\s*compute\b[^{;]*?\bfn\s+([^\s(]+)/g);
  return Array.from(declarations, ([, name]) => String(name));
}

function entryPoint(pipeline: GPUComputePipeline, source: string): EntryPoint {
  // Asked for on first use, since an entry point without variables has none.
  let layout: GPUBindGroupLayout | undefined;
  const seesLengths = source.includes("arrayLength");
  return { pipeline, layout: () => (layout ??= pipeline.getBindGroupLayout(0)), seesLengths };
}

/** Builds every entry point's pipeline now, so that launching never waits for the compiler. */
export async function compileProgram(device: GPUDevice, source: string): Promise<Program> {
  const module = device.createShaderModule({ code: source });
  const entryPoints = entryPointNames(source).map(async (name) => {
    const compute = { module, entryPoint: name };
    const pipeline = await device.createComputePipelineAsync({ layout: "auto", compute });
    return [name, entryPoint(pipeline, source)] as const;
  });
  return new WebGpuProgram(new Map(await Promise.all(entryPoints)));
}

/**
 * Compiles without waiting: the device's queue waits instead, and a fault is reported as any other
 * of the `GPUDevice`'s.
 *
 * @param device - The device to compile for.
 * @param source - The WGSL of a whole module.
 * @example
 * ```js
 * import { compileNow, requestGpuDevice, webGpuDevice } from "@kernelpick/gpu-backend/webgpu";
 *
 * const gpuDevice = await requestGpuDevice(navigator.gpu, {});
 * const program = compileNow(gpuDevice, "@compute @workgroup_size(1) fn main() {}");
 * await webGpuDevice(gpuDevice).run([{ program, entry: "main", arguments: [], grid: [1, 1, 1] }]);
 * ```
 */
export function compileNow(device: GPUDevice, source: string): Program {
  const module = device.createShaderModule({ code: source });
  const entryPoints = entryPointNames(source).map((name) => {
    const compute = { module, entryPoint: name };
    const pipeline = device.createComputePipeline({ layout: "auto", compute });
    return [name, entryPoint(pipeline, source)] as const;
  });
  return new WebGpuProgram(new Map(entryPoints));
}

export function entryPointOf({ program, entry }: Dispatch): EntryPoint {
  const found = program instanceof WebGpuProgram && program.entryPoints.get(entry);
  if (found) return found;
  throw new DeviceError("launch-failed", `the program has no entry point "${entry}"`);
}
