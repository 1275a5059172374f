import { comparing } from "../../policy.js";
import type { Batch } from "../batch.js";
import { vendorKernelsFor } from "../jobs.js";
import type { Run } from "../run.js";
import { runBatches } from "../scheduler.js";
import type { Task } from "../task.js";

/** Tries each of the vendor's algorithms, verified like any other candidate. */
export function tryVendorKernels(run: Run, tasks: readonly Task[], end: number): Promise<void> {
  async function* batches(): AsyncGenerator<Batch> {
    for (const task of tasks) {
      yield { task, entrants: task.claim(await vendorKernelsFor(run, run.runners[0], task)) };
    }
  }
  return runBatches(run, batches(), () => end);
}

/**
 * Times each problem's winner on the other problems. That often beats their own search, and it
 * shows the learner how far each kernel carries. Each pass reaches for more distant winners.
 */
export function compareWinners(run: Run, tasks: readonly Task[], end: number): Promise<void> {
  const cheapestFirst = tasks.toSorted((a, b) => a.trialMilliseconds - b.trialMilliseconds);
  function* batches(): Generator<Batch> {
    for (let pass = 0; pass < comparing.passes; pass++) {
      const count = comparing.winnersPerPass / (pass === 0 ? 2 : 1);
      for (const task of cheapestFirst) {
        const winners = run.history.winnersNear(task.problem, 1);
        const entrants = task.claimFrom(winners, count, comparing.reach);
        if (entrants.length > 0) yield { task, entrants };
      }
    }
  }
  return runBatches(run, batches(), () => end);
}
