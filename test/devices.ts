import { verifyKernel } from "@kernelpick/autotune";
import { type Backend, type Device, DeviceError } from "@kernelpick/gpu-backend";
import { openCudaCompiler, openCudaDevice } from "@kernelpick/gpu-backend/cuda";
import { openDawnDevice } from "@kernelpick/gpu-backend/dawn";
import { openWasmDevice } from "@kernelpick/gpu-backend/wasm";
import { type Family, type KernelChoice, resolveKernel } from "@kernelpick/kernels";
import { explain } from "@kernelpick/predicates";
import { formatProblem, type Problem } from "@kernelpick/problem-key";
import { afterAll, describe, expect, test } from "vitest";

const openers = { cuda: openCudaDevice, webgpu: openDawnDevice, wasm: openWasmDevice };

/** What `open` gives, or why it is unavailable. In CI only a real GPU may be absent. */
async function ifAvailable<Opened>(open: () => Opened | Promise<Opened>, needsGpu: boolean) {
  try {
    return await open();
  } catch (error) {
    const absent = error instanceof DeviceError && error.fault === "unavailable";
    if (!absent || (process.env.CI && !needsGpu)) throw error;
    return error.message;
  }
}

/** Declares tests for each back end, or skips them with the reason it is unavailable. */
export function describeEachDevice(backends: Backend[], declare: (device: Device) => void) {
  for (const backend of backends) {
    describe(backend, async () => {
      const device = await ifAvailable<Device>(openers[backend], backend === "cuda");
      if (typeof device === "string") return void test.skip(device);
      afterAll(() => device.dispose());
      declare(device);
    });
  }
}

/** Declares tests that need NVRTC but no GPU. */
export function describeCudaCompiler(
  declare: (compiler: ReturnType<typeof openCudaCompiler>) => void,
) {
  describe("NVRTC", async () => {
    const compiler = await ifAvailable(openCudaCompiler, false);
    if (typeof compiler === "string") test.skip(compiler);
    else declare(compiler);
  });
}

/** Expects a kernel to apply to a problem and to pass verification. Returns its relative error. */
export async function expectCorrect(
  device: Device,
  family: Family,
  choice: KernelChoice,
  problem: Problem,
) {
  const kernel = resolveKernel(family, choice);
  const place = `${kernel.name} on ${formatProblem(problem)}`;
  expect(explain(kernel.predicate, { ...problem, device: device.info }), place).toEqual({
    holds: true,
  });
  const { fault, relativeError } = await verifyKernel(device, { family, problem, kernel });
  expect(fault, place).toBeUndefined();
  return relativeError;
}
