import type { DeviceInfo } from "../device.js";
import { DeviceError } from "../device-error.js";
import { type CudaCompiler, type CudaCompilerOptions, compilerOn } from "./compiler.js";
import type { Driver } from "./driver.js";
import { CudaModule } from "./module.js";
import { installedNvrtcs } from "./nvrtc.js";

/** Volta, which brought the memory model that the kernels' atomics rely on. */
const leastCapability = 70;

const emptyKernel = 'extern "C" __global__ void empty() {}';

/**
 * The first NVRTC whose code the card runs. A release may be too old or too new for the card, too
 * new for the driver, or installed only in part, and nothing but trying it tells all of these.
 */
export async function compilerFor(
  driver: Driver,
  card: Omit<DeviceInfo, "compiler">,
  options: CudaCompilerOptions,
): Promise<CudaCompiler> {
  const { name, architecture } = card;
  const subject = `${name} (${architecture}, driver ${card.driver})`;
  if (Number(architecture.slice("sm_".length)) < leastCapability) {
    throw new DeviceError("unavailable", `${subject} is older than sm_${leastCapability}`);
  }
  const reasons = new Set<string>();
  for (const nvrtc of installedNvrtcs()) {
    try {
      // Not through the cache, which would hide a compiler that no longer works.
      const cubin = await compilerOn(nvrtc, {}).compile(emptyKernel, architecture);
      new CudaModule(driver, cubin).dispose();
      return compilerOn(nvrtc, options);
    } catch (error) {
      if (!(error instanceof DeviceError)) throw error;
      reasons.add(`${nvrtc.version}: ${error.message.split("\n")[0]}`);
    }
  }
  const message = `no installed NVRTC compiles for ${subject}. ${[...reasons].join("; ")}`;
  throw new DeviceError("unavailable", message);
}
