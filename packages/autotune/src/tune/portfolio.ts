import type { Run } from "./run.js";
import { type Batch, runBatches } from "./schedule.js";
import type { Target } from "./target.js";

/** Winners of other problems that one pass tries on a problem. */
const winnersPerPass = 8;
const passes = 4;
const reach = 120;

/** A batch of the winners nearest to a problem that it has not met yet. */
function winnersBatch(run: Run, target: Target, count: number): Batch | undefined {
  const entrants = target.claimFrom(run.logbook.winnersNear(target.problem, 1), count, reach);
  return entrants.length > 0 ? { target, entrants } : undefined;
}

/**
 * Times each problem's winner on the other problems. That often beats their own search, and it
 * shows the learner how far each kernel carries. Each pass reaches for more distant winners.
 */
export function spreadWinners(run: Run, targets: readonly Target[], end: number): Promise<void> {
  const cheapestFirst = targets.toSorted((a, b) => a.trialMilliseconds - b.trialMilliseconds);
  function* batches(): Generator<Batch, undefined> {
    for (let pass = 0; pass < passes; pass++) {
      for (const target of cheapestFirst) {
        const batch = winnersBatch(run, target, winnersPerPass / (pass === 0 ? 2 : 1));
        if (batch) yield batch;
      }
    }
  }
  const source = batches();
  return runBatches(
    run,
    () => source.next().value,
    () => end,
  );
}
