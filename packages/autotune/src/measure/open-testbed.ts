import type { Command, Device } from "@kernelpick/gpu-backend";
import { traitsOf } from "@kernelpick/gpu-backend/instruments";
import type { Buffers, Check, Family, Kernel } from "@kernelpick/kernels";
import type { Problem } from "@kernelpick/problem-key";
import { type Candidate, equipKernel } from "../verify/candidate.js";
import { checksOf } from "../verify/checks-of.js";
import type { Verdict } from "../verify/verdict.js";
import { DeviceTestbed } from "./testbed.js";
import { timingModeOn } from "./timing-mode.js";

/** Which problem to set up, and how to time on it. */
export interface TestbedOptions {
  /** The family that describes the problem's operands. */
  readonly family: Family;
  /** The problem. */
  readonly problem: Problem;
  /** Whether operands are rotated past the memory cache (the default) or left in it. */
  readonly cache?: "cold" | "warm";
  /** Puts a small foreign kernel before each timed call on a GPU, and subtracts its time. */
  readonly between?: boolean;
  /** The family's own by default. */
  readonly checks?: readonly Check[];
}

/** A kernel, or anything else that makes the commands of one call. */
export type Contender =
  | Kernel
  | {
      /** The commands of one call on these operands. */
      commands(operands: Buffers): readonly Command[];
    };

/** One problem on a device, for a benchmark that takes its own turns. Await each call in turn. */
export interface Testbed {
  /** The operands as the first check sets them up. */
  operands(): Promise<Buffers>;
  /** Runs a contender on every check. */
  verify(contender: Contender): Promise<Verdict>;
  /** Judges the named outputs, which were computed elsewhere from those operands. */
  compare(outputs: Readonly<Record<string, Uint8Array>>): Promise<Verdict>;
  /** Readies a contender to be timed, without verifying it. Each sample is the time of one call. */
  time(
    contender: Contender,
    sampleMicros?: number,
  ): Promise<{
    /** Times the contender once more. */
    sample(): Promise<number>;
  }>;
  /** Frees all that it holds on the device. */
  dispose(): void;
}

/**
 * Sets a problem up in this process as the tuner does, so that others can be raced with our
 * kernels.
 *
 * @param device - Where the operands are allocated and the kernels run.
 * @param options - The problem, its family, and how it is to be timed.
 * @example
 * ```js
 * import { openTestbed } from "@kernelpick/autotune";
 * import { openWasmDevice } from "@kernelpick/gpu-backend/wasm";
 * import { gemmFamily, resolveKernel } from "@kernelpick/kernels";
 * import { gemm } from "@kernelpick/problem-key";
 *
 * const device = await openWasmDevice();
 * const problem = gemm({ m: 64, n: 32, k: 48 });
 * const kernel = resolveKernel(gemmFamily, gemmFamily.defaults(problem, device.info)[0]);
 * const testbed = await openTestbed(device, { family: gemmFamily, problem });
 * console.log((await testbed.verify(kernel)).fault); // → undefined
 * const timer = await testbed.time(kernel);
 * console.log(await timer.sample(), "µs");
 * testbed.dispose();
 * ```
 */
export async function openTestbed(device: Device, options: TestbedOptions): Promise<Testbed> {
  const { family, problem, checks = await checksOf(device, family, problem) } = options;
  const mode = timingModeOn(device.info, options);
  const testbed = await DeviceTestbed.open(device, family.operands(problem), checks, mode);
  const { verifier, resources } = testbed;
  const equipped = new Map<Kernel, Candidate>();

  async function candidateOf(kernel: Contender): Promise<Candidate> {
    if (!("source" in kernel)) return { commands: (operands) => kernel.commands(operands) };
    if (!equipped.has(kernel)) {
      const program = resources.hold(await device.compile(kernel.source));
      equipped.set(
        kernel,
        await equipKernel(device, { family, problem, kernel, program }, resources),
      );
    }
    return equipped.get(kernel) as Candidate;
  }

  return {
    operands: () => verifier.realisticOperands(),
    verify: async (contender) => verifier.verify(await candidateOf(contender)),
    compare: (outputs) => verifier.compare(outputs),
    time: async (contender, sampleMicros = traitsOf(device.info).sampleMicros.final) =>
      testbed.time(await candidateOf(contender), sampleMicros, resources),
    dispose: () => resources.dispose(),
  };
}
