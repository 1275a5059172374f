import { vendorPeerFor } from "../runner/peer.js";
import type { Runner, VendorKernel } from "../runner/runner.js";
import type { Run } from "./run.js";
import { type Batch, runBatches } from "./schedule.js";
import type { Target } from "./target.js";

/** The algorithms that the device's vendor offers for a problem, its first choice first. */
export async function vendorKernelsFor(
  { device, signal }: Run,
  runner: Runner,
  { problem }: Target,
): Promise<VendorKernel[]> {
  const peer = vendorPeerFor(device, problem.op);
  try {
    return peer ? await runner.vendorKernels(peer, problem, signal) : [];
  } catch (error) {
    if (signal.aborted) return [];
    throw error;
  }
}

/** Tries each of the vendor's algorithms, verified like any other candidate. */
export function tryVendorKernels(run: Run, targets: readonly Target[], end: number): Promise<void> {
  async function* batches(): AsyncGenerator<Batch, undefined> {
    for (const target of targets) {
      const offered = await vendorKernelsFor(run, run.runners[0], target);
      yield { target, entrants: offered.filter((kernel) => target.claim(kernel)) };
    }
  }
  const source = batches();
  return runBatches(
    run,
    async () => (await source.next()).value,
    () => end,
  );
}
