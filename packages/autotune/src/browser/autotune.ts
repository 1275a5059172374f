import type { Kernel } from "@kernelpick/kernels";
import type { Selector } from "@kernelpick/selector";
import { withTimeLimit } from "../time-limit.js";
import { finalsMilliseconds, runFinals } from "../tune/finals.js";
import { byPriority } from "../tune/representatives.js";
import type { Run } from "../tune/run.js";
import { type Batch, runBatches } from "../tune/schedule.js";
import type { Target } from "../tune/target.js";
import { sortOut, startRun } from "../tune/tune.js";
import type { TuneOptions } from "../tune/tuning.js";
import { candidatesFor, mostCandidates } from "./candidates.js";
import { withoutTag } from "./run-identity.js";
import { type BrowserOptions, withSession } from "./session.js";
import { withWinners } from "./with-winners.js";

/** What to try on the user's device, and for how long. */
export interface AutotuneOptions
  extends BrowserOptions,
    Pick<TuneOptions, "problems" | "budgetSeconds" | "signal" | "cache" | "between" | "onTrial"> {
  /** The selector that the application ships. Its kernels are the ones to try. */
  readonly shortlist: Selector;
}

/** Every problem gets this many trials before any gets more. */
const perTurn = 4;
/** The final races are left the time that they need, up to this share of the budget. */
const greatestFinalsShare = 0.5;

/**
 * Tries a shipped selector's kernels on this device, and resolves to that selector with the
 * winners put first. Aborting, or running out of time, resolves with the winners so far. Trials are
 * kept in IndexedDB, so a later call does only what is left, and tries nothing once all is done.
 */
export async function autotune(options: AutotuneOptions): Promise<Selector> {
  const { shortlist } = options;
  if (shortlist?.format !== "kernelpick-selector") {
    throw new TypeError("shortlist must be a selector, such as the runtime's defaultSelector");
  }
  return withSession({ ...options, keepsCeilings: true }, (equipment, tag) =>
    withTimeLimit(1000 * equipment.budgetSeconds, options.signal, async (signal) => {
      const run = await startRun({ ...options, ...equipment }, signal);
      const targets = byPriority(sortOut(run, options.problems).targets);
      for (const op of new Set(targets.map(({ problem }) => problem.op))) {
        await run.logbook.load(op, run.admits);
      }
      await tryShortlist(run, targets, shortlist);
      return withoutTag(withWinners(shortlist, run, targets), tag);
    }),
  );
}

async function tryShortlist(
  run: Run,
  targets: readonly Target[],
  shortlist: Selector,
): Promise<void> {
  const candidates = new Map<Target, Kernel[]>();
  function* batches(): Generator<Batch, undefined> {
    for (let turn = 0; turn < mostCandidates / perTurn; turn++) {
      for (const target of targets) {
        const own = candidates.get(target) ?? candidatesFor(target, run, shortlist);
        candidates.set(target, own);
        const entrants = own
          .slice(turn * perTurn, (turn + 1) * perTurn)
          .filter((kernel) => target.claim(kernel));
        if (entrants.length > 0) yield { target, entrants };
      }
    }
  }
  function unraced(): Target[] {
    const lastStages = new Map(run.logbook.trials.map(({ problem, stage }) => [problem, stage]));
    return targets.filter(({ key }) => lastStages.get(key) === "search");
  }
  const kept = (): number =>
    Math.min(finalsMilliseconds(unraced()), greatestFinalsShare * run.budgetMilliseconds);
  const source = batches();
  await runBatches(
    run,
    () => source.next().value,
    () => run.deadline - kept(),
  );
  await runFinals(run, unraced(), false, run.deadline);
}
