/**
 * A runtime without families of its own, so that a bundle holds only those that it is given.
 * @module
 */
import type { Device } from "@kernelpick/gpu-backend";
import { webGpuDevice } from "@kernelpick/gpu-backend/webgpu";
import type { Family } from "@kernelpick/kernels";
import { fftSchema, gemmSchema, type Problem, topkSchema } from "@kernelpick/problem-key";
import { isDevice, onDevice } from "../backend/on-device.js";
import { onWebGpu } from "../backend/on-webgpu.js";
import { portfolios as gemmPortfolios } from "../defaults/learnt/webgpu-gemm.js";
import { portfolios as topkPortfolios } from "../defaults/learnt/webgpu-topk.js";
import type { Portfolio } from "../defaults/portfolio.js";
import { Engine, statedBy } from "../engine.js";
import { gemmRuntime, productOperations } from "../operations/gemm.js";
import { withFactorScales } from "../operations/gemm-scales.js";
import { type Given, type Operation, plainOperation } from "../operations/operation.js";
import { Recorder } from "../recorder.js";
import type { Choice, Runtime, RuntimeOptions } from "../runtime.js";
import { Vetting } from "../vetting.js";

const portfolios: Readonly<Record<string, readonly Portfolio[]>> = {
  gemm: gemmPortfolios,
  topk: topkPortfolios,
};

/**
 * Does what `createRuntime` does, with `builtIn` as the built-in families.
 *
 * @param builtIn - The only families that the runtime is to know.
 * @param device - Where the calls run.
 * @param options - A selector, and your own kernel families.
 * @example
 * ```js
 * import { openWasmDevice } from "@kernelpick/gpu-backend/wasm";
 * import { topkFamily } from "@kernelpick/kernels";
 * import { assembleRuntime } from "@kernelpick/runtime/assemble";
 *
 * const runtime = assembleRuntime([topkFamily], await openWasmDevice(), {});
 * const { indices } = await runtime.topk({ n: 4, k: 2, input: Float32Array.of(3, 9, 1, 7) });
 * console.log([...indices]); // → [ 1, 3 ]
 * ```
 */
export function assembleRuntime(
  builtIn: readonly Family[],
  device: GPUDevice | Device,
  options: RuntimeOptions,
): Runtime {
  const backend = isDevice(device) ? onDevice(device) : onWebGpu(device, webGpuDevice);
  const engine = new Engine(backend, options, operationsOf(builtIn, options.families ?? []));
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
    fft: engine.method(fftSchema.op),
    topk: engine.method(topkSchema.op),
    run: ((op, call) => engine.run(op, call)) as Runtime["run"],
    async record(calls) {
      const recorder = new Recorder(engine, backend.device, vetting);
      await recorder.update(calls);
      return recorder;
    },
  };
}

function operationsOf(
  builtIn: readonly Family[],
  own: readonly Family[],
): Record<string, Operation> {
  // A caller's family may take a built-in one's name, but the trees know nothing of its kernels.
  const portfoliosOf = (family: Family): readonly Portfolio[] =>
    (builtIn.includes(family) && portfolios[family.name]) || [];
  const plain = (families: readonly Family[]): Record<string, Operation> =>
    Object.fromEntries(
      families.map((family) => [family.name, plainOperation(family, portfoliosOf(family))]),
    );
  const gemm = builtIn.find(({ name }) => name === gemmSchema.op);
  return {
    ...plain(builtIn),
    ...(gemm && withFactorScales(productOperations(gemm, portfoliosOf(gemm)))),
    ...plain(own),
  };
}
