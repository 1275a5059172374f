import { builtInFamilies, seededRandom } from "@kernelpick/kernels";
import { Catalog } from "../catalog.js";
import { timingModeOn } from "../measure/timing-mode.js";
import { refusalOn } from "../refusal.js";
import { withTimeLimit } from "../time-limit.js";
import { findWinners } from "./find-winners.js";
import { learnAndValidate } from "./learn.js";
import { Logbook } from "./logbook.js";
import { Pace } from "./pace.js";
import type { Run } from "./run.js";
import { isBarelySearched, summariseFailures, summariseProblem } from "./summary.js";
import { Target } from "./target.js";
import { timetableUntil } from "./timetable.js";
import type { TuneOptions, Tuning } from "./tuning.js";

/**
 * Finds the fastest kernel for each problem, and learns a selector that answers for other shapes
 * too. Every kernel is verified on the problem that it is timed on.
 */
export function tune(options: TuneOptions): Promise<Tuning> {
  return withTimeLimit(1000 * options.budgetSeconds, options.signal, async (signal) =>
    conduct(await startRun(options, signal), options),
  );
}

export async function startRun(options: TuneOptions, signal: AbortSignal): Promise<Run> {
  const { runners, store, deterministic = false } = options;
  const budgetMilliseconds = 1000 * options.budgetSeconds;
  const deadline = performance.now() + budgetMilliseconds;
  const { device } = runners[0];
  const ceilings = await runners[0].ceilings();
  const mode = timingModeOn(device, options);
  const catalog = new Catalog(options.families ?? builtInFamilies);
  return {
    runners,
    device,
    ceilings,
    catalog,
    logbook: new Logbook(store, { device, ceilings, mode, catalog }, options.onTrial),
    pace: new Pace(device, ceilings, mode.cache),
    mode,
    random: seededRandom(options.seed ?? 1),
    budgetMilliseconds,
    deadline,
    signal,
    admits: (entrant) => !deterministic || ("source" in entrant && entrant.deterministic),
  };
}

async function conduct(run: Run, options: TuneOptions): Promise<Tuning> {
  const { logbook, device, ceilings, mode } = run;
  const { targets, unsupported } = sortOut(run, options.problems);
  for (const op of new Set(targets.map(({ problem }) => problem.op))) {
    await logbook.load(op, run.admits);
  }
  const keys = new Set(targets.map(({ key }) => key));
  const reused = logbook.trials.filter(({ problem }) => keys.has(problem)).length;
  const stored = logbook.trials.length;

  const learnsTree = targets.some(({ family }) => !family.exactOnly);
  const timetable = timetableUntil(run.deadline, {
    learnsTree,
    hasRanges: Boolean(options.ranges?.length),
  });
  const finals = await findWinners(run, targets, timetable, options);
  const lesson = await learnAndValidate(run, targets, timetable, options);

  const fresh = logbook.trials.slice(stored);
  const failures = summariseFailures(fresh);
  const failed = failures.reduce((sum, { count }) => sum + count, 0);
  const unfinished = targets.some((target) => !finals.has(target) || isBarelySearched(target));
  return {
    device,
    ceilings,
    ...mode,
    partial: unfinished || Boolean(options.signal?.aborted),
    trials: { measured: fresh.length - failed, reused, failed },
    failures,
    problems: targets.map((of) => summariseProblem(of, finals.get(of), lesson.selector)),
    unsupported,
    ...lesson,
  };
}

export function sortOut(
  run: Run,
  problems: TuneOptions["problems"],
): { targets: Target[]; unsupported: Tuning["unsupported"] } {
  const targets: Target[] = [];
  const unsupported: { key: string; reason: string }[] = [];
  for (const { problem, count = 1 } of problems) {
    const reason = refusalOn(run.device, problem, run.catalog.families);
    if (reason) unsupported.push({ key: run.catalog.schemas.format(problem), reason });
    else targets.push(new Target(run, problem, count));
  }
  return { targets, unsupported };
}
