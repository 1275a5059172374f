import type { Device } from "@kernelpick/gpu-backend";
import { webGpuDevice } from "@kernelpick/gpu-backend/webgpu";
import { builtInFamilies, fftFamily, gemmFamily, topkFamily } from "@kernelpick/kernels";
import type { Problem } from "@kernelpick/problem-key";
import { isDevice, onDevice } from "./backend/on-device.js";
import { onWebGpu } from "./backend/on-webgpu.js";
import { portfoliosOf } from "./defaults/portfolios.js";
import { Engine, statedBy } from "./engine.js";
import { gemmRuntime, productOperations } from "./operations/gemm.js";
import { type Given, type Operation, plainOperation } from "./operations/operation.js";
import { Recorder } from "./recorder.js";
import type { Choice, Runtime, RuntimeOptions } from "./runtime.js";
import { Vetting } from "./vetting.js";

/**
 * Makes a runtime on the caller's `GPUDevice`, or on a device from `@kernelpick/gpu-backend`, such
 * as CUDA or WebAssembly. The device stays the caller's to dispose of.
 */
export function createRuntime(device: GPUDevice | Device, options: RuntimeOptions = {}): Runtime {
  const backend = isDevice(device) ? onDevice(device) : onWebGpu(device, webGpuDevice);
  const engine = new Engine(backend, options, {
    ...operationsOf(builtInFamilies),
    ...productOperations(gemmFamily, portfoliosOf(gemmFamily)),
    ...operationsOf(options.families ?? []),
  });
  const vetting = new Vetting(engine, options.trusts);
  async function warmUp(op: string | Problem, call: object = {}): Promise<Choice> {
    const plan = engine.plannerOf(op).rehearse(call as Given, statedBy(op));
    const [choice, passed] = await Promise.all([
      engine.warmUp(op, call as Given),
      vetting.passes(plan),
    ]);
    return passed ? choice : warmUp(op, call);
  }
  return {
    ...gemmRuntime(engine),
    warmUp,
    fft: engine.method(fftFamily.name),
    topk: engine.method(topkFamily.name),
    run: ((op, call) => engine.run(op, call)) as Runtime["run"],
    async record(calls) {
      const recorder = new Recorder(engine, backend.device, vetting);
      await recorder.update(calls);
      return recorder;
    },
  };
}

function operationsOf(families: typeof builtInFamilies): Record<string, Operation> {
  return Object.fromEntries(
    families.map((family) => [family.name, plainOperation(family, portfoliosOf(family))]),
  );
}
