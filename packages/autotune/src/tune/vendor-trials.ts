import type { Rival } from "./finals.js";
import type { Run } from "./run.js";
import { type Batch, runBatches } from "./schedule.js";
import type { Target } from "./target.js";

/** Tries each of the peer's algorithms, verified like any other candidate. */
export function tryVendorKernels(
  run: Run,
  targets: readonly Target[],
  { peerFor }: Rival,
  end: number,
): Promise<void> {
  async function* batches(): AsyncGenerator<Batch, undefined> {
    for (const target of targets) {
      const peer = peerFor(target.problem.op);
      const offered = peer ? await run.runners[0].vendorKernels(peer, target.problem) : [];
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
