import type { Device } from "@kernelpick/gpu-backend";
import type { Family, Kernel } from "@kernelpick/kernels";
import type { Problem } from "@kernelpick/problem-key";
import { withResources } from "../resources.js";
import { equipKernel } from "./candidate.js";
import { checksOf } from "./checks-of.js";
import type { Verdict } from "./verdict.js";
import { Verifier } from "./verifier.js";

/** Which kernel to check, and on what. */
export interface VerifyOptions {
  readonly family: Family;
  readonly problem: Problem;
  readonly kernel: Kernel;
  /** Chooses the inputs. */
  readonly seed?: number;
}

/**
 * Checks one kernel on one problem, in this process: seeded inputs, poisoned outputs, guard zones
 * and the family's reference. A kernel that does not compile or run throws a `DeviceError`.
 *
 * @param device - Where the kernel runs.
 * @param options - The kernel, the problem, and the family whose reference judges the result.
 * @example
 * ```js
 * import { verifyKernel } from "@kernelpick/autotune";
 * import { openWasmDevice } from "@kernelpick/gpu-backend/wasm";
 * import { gemmFamily, resolveKernel } from "@kernelpick/kernels";
 * import { gemm } from "@kernelpick/problem-key";
 *
 * const device = await openWasmDevice();
 * const problem = gemm({ m: 17, n: 19, k: 5 });
 * const kernel = resolveKernel(gemmFamily, gemmFamily.defaults(problem, device.info)[0]);
 * const { fault } = await verifyKernel(device, { family: gemmFamily, problem, kernel });
 * console.log(fault ?? "correct"); // → correct
 * ```
 */
export function verifyKernel(device: Device, options: VerifyOptions): Promise<Verdict> {
  const { family, problem, kernel, seed } = options;
  return withResources(async (resources) => {
    const program = resources.hold(await device.compile(kernel.source));
    const checks = await checksOf(device, family, problem, seed);
    const verifier = await Verifier.open(device, family.operands(problem), checks, resources);
    return verifier.verify(await equipKernel(device, { ...options, program }, resources));
  });
}
