import { medianMicros, type Outcome } from "@kernelpick/kernel-cache-nearest";
import type { Entrant, Runner } from "../runner/runner.js";
import { stakeOf } from "./representatives.js";
import type { Run } from "./run.js";
import { jobFor, measure } from "./schedule.js";
import type { Target } from "./target.js";
import { vendorKernelsFor } from "./vendor-trials.js";

/** The fresh times of one problem's last race. */
export interface Final {
  readonly kernel: string;
  readonly micros: number;
  readonly defaultMicros: number | null;
  readonly peerMicros: number | null;
}

/** The search's times are rough, so those this near the best get a second look. */
const contention = { within: 1.08, most: 3 };
/** A race costs about this many trials of a search. */
const trialsPerRace = 7;

/** How long the final races of some problems will take. */
export function finalsMilliseconds(targets: readonly Target[]): number {
  return targets.reduce((sum, target) => sum + trialsPerRace * target.trialMilliseconds, 0);
}

/**
 * Races each problem's contenders against the untuned choice and the peer. A search's best time is
 * the luckiest of many, so the winner and its time come from these fresh measurements alone.
 */
export async function runFinals(
  run: Run,
  targets: readonly Target[],
  vendorMayWin: boolean,
  end: number,
): Promise<Map<Target, Final>> {
  const finals = new Map<Target, Final>();
  const waiting = targets
    .filter((target) => target.bestMicros !== undefined && !target.abandoned)
    .sort((first, second) => stakeOf(first) - stakeOf(second));
  async function lane(runner: Runner): Promise<void> {
    for (let target = waiting.pop(); target && !run.signal.aborted; target = waiting.pop()) {
      const needed = finalsMilliseconds([target, ...waiting]) / run.runners.length;
      const hurried = performance.now() + needed > end;
      const final = await race(run, runner, target, vendorMayWin, hurried ? 1 : contention.most);
      if (final) finals.set(target, final);
    }
  }
  await Promise.all(run.runners.map(lane));
  return finals;
}

async function race(
  run: Run,
  runner: Runner,
  target: Target,
  vendorMayWin: boolean,
  most: number,
): Promise<Final | undefined> {
  const ranking = target.standings.ranking();
  const contenders = ranking
    .filter(({ micros }) => micros <= contention.within * (ranking[0]?.micros ?? 0))
    .slice(0, most)
    .map(({ name }) => run.logbook.entrant(name));
  const untuned = target.defaults.slice(0, 1).filter(({ name }) => !target.standings.failed(name));
  const [firstChoice] = await vendorKernelsFor(run, runner, target);
  const eligible = vendorMayWin && firstChoice && !target.standings.failed(firstChoice.name);
  const entrants = distinct([...contenders, ...untuned, ...(eligible ? [firstChoice] : [])]);
  const guests = firstChoice && !eligible ? [{ ...firstChoice, forComparison: true }] : [];
  if (contenders.length === 0) return undefined;

  const job = jobFor(run, target, [...entrants, ...guests], "final");
  const outcomes = await measure(run, runner, target, job);
  if (!outcomes || !(await run.logbook.record(job, outcomes))) return undefined;
  const microsOf = (name: string | undefined): number | null =>
    finiteMedian(outcomes[job.entrants.findIndex((entrant) => entrant.name === name)]);
  const kernel = target.standings.winner(untuned[0]?.name);
  const micros = microsOf(kernel);
  if (kernel === undefined || micros === null) return undefined;
  const [defaultMicros, peerMicros] = [microsOf(untuned[0]?.name), microsOf(firstChoice?.name)];
  return { kernel, micros, defaultMicros, peerMicros };
}

function distinct(entrants: readonly Entrant[]): Entrant[] {
  return [...new Map(entrants.map((entrant) => [entrant.name, entrant])).values()];
}

export function finiteMedian(outcome: Outcome | undefined): number | null {
  return outcome?.status === "measured" ? medianMicros({ outcome }) : null;
}
