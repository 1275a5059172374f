import type { Kernel } from "@kernelpick/kernels";
import { type Selector, select } from "@kernelpick/selector";
import { withTimeLimit } from "../time-limit.js";
import { finalsMilliseconds, runFinals } from "../tune/finals.js";
import { byPriority } from "../tune/representatives.js";
import type { Run } from "../tune/run.js";
import { type Batch, runBatches } from "../tune/schedule.js";
import type { Target } from "../tune/target.js";
import { sortOut, startRun } from "../tune/tune.js";
import type { TuneOptions } from "../tune/tuning.js";
import { withoutTag } from "./run-identity.js";
import { type BrowserOptions, withSession } from "./session.js";
import { winnerOf, withWinners } from "./with-winners.js";

/** What to try on the user's device, and for how long. */
export interface AutotuneOptions
  extends BrowserOptions,
    Pick<TuneOptions, "problems" | "budgetSeconds" | "signal" | "cache" | "onTrial"> {
  /** The selector that the application ships. Its kernels are the ones to try. */
  readonly shortlist: Selector;
}

const mostCandidates = 16;
/** Every problem gets this many trials before any gets more. */
const perTurn = 4;
/** The final races are left the time that they need, up to this share of the budget. */
const greatestFinalsShare = 0.5;

/**
 * Tries a shipped selector's kernels on this device, and resolves to that selector with the
 * winners put first. Aborting, or running out of time, resolves with the winners so far. Trials are
 * kept in IndexedDB, so a later call does only what is left, and tries nothing once all is done.
 */
export function autotune(options: AutotuneOptions): Promise<Selector> {
  const { shortlist } = options;
  return withSession(options, (equipment, tag) =>
    withTimeLimit(1000 * equipment.budgetSeconds, options.signal, async (signal) => {
      const run = await startRun({ ...options, ...equipment }, signal);
      const targets = byPriority(sortOut(run, options.problems).targets);
      for (const op of new Set(targets.map(({ problem }) => problem.op))) {
        await run.logbook.load(op, run.catalog, run.admits);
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
  const tried = new Set<Target>();
  const candidates = new Map<Target, Kernel[]>();
  function* batches(): Generator<Batch, undefined> {
    for (let turn = 0; turn < mostCandidates / perTurn; turn++) {
      for (const target of targets) {
        const own = candidates.get(target) ?? candidatesFor(target, run, shortlist);
        candidates.set(target, own);
        const entrants = target.claimFrom(own, perTurn, mostCandidates);
        if (entrants.length > 0) yield { target, entrants, onTrial: () => tried.add(target) };
      }
    }
  }
  const unraced = (): Target[] =>
    targets.filter((target) => tried.has(target) || (target.bestMicros && !winnerOf(target)));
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

/** The shortlist's own answer, the untuned choice, its further answers, and then its other kernels. */
function candidatesFor(target: Target, { device }: Run, shortlist: Selector): Kernel[] {
  const { problem, defaults, family } = target;
  const { ranking } = select(shortlist, problem, { device, top: perTurn + 2 });
  const choicesOf = (kernels: Selector["kernels"]): Kernel[] =>
    kernels.flatMap(
      ({ family: op, variant, parameters }) =>
        (op === family.name && variant && parameters && target.adopt({ variant, parameters })) ||
        [],
    );
  const likeliestFirst = (first: Kernel, second: Kernel): number =>
    (target.estimateMicros(first) ?? 0) - (target.estimateMicros(second) ?? 0);
  const all = [
    ...choicesOf(ranking.slice(0, 1)),
    ...defaults.slice(0, 1),
    ...choicesOf(ranking),
    ...choicesOf(shortlist.kernels).sort(likeliestFirst),
    // A shortlist has nothing for an FFT's length that it never met, but the planner has.
    ...(family.exactOnly ? defaults : []),
  ];
  return [...new Map(all.map((kernel) => [kernel.name, kernel])).values()].slice(0, mostCandidates);
}
