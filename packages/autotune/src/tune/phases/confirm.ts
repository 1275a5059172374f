import { racing } from "../../policy.js";
import type { Entrant, Runner } from "../../runner/runner.js";
import { finiteMedian } from "../../standings.js";
import { jobFor, measure, vendorKernelsFor } from "../jobs.js";
import { weightiestFirst } from "../priorities.js";
import type { Run } from "../run.js";
import type { Task } from "../task.js";
import { racesMilliseconds } from "../timetable.js";

/** The fresh times of one problem's last race. */
export interface Final {
  readonly kernel: string;
  readonly micros: number;
  readonly defaultMicros: number | null;
  readonly peerMicros: number | null;
  /** Whether its times were far from the search's, so that it was run again. */
  readonly noisy: boolean;
}

/**
 * Races each problem's contenders against the untuned choice and the peer. A search's best time is
 * the luckiest of many, so the winner and its time come from these fresh measurements alone.
 */
export async function confirmWinners(
  run: Run,
  tasks: readonly Task[],
  end: number,
): Promise<Map<Task, Final>> {
  const finals = new Map<Task, Final>();
  const waiting = weightiestFirst(
    tasks.filter((task) => task.bestMicros !== undefined && !task.abandoned),
  );
  async function lane(runner: Runner): Promise<void> {
    for (let task = waiting.shift(); task && !run.signal.aborted; task = waiting.shift()) {
      const lacksTime = (extra: readonly Task[]): boolean =>
        performance.now() + racesMilliseconds(run, [...extra, ...waiting]) > end;
      const leastMilliseconds = (racing.leastRuns * (task.bestMicros ?? 0)) / 1000;
      for (let count = 0; count < racing.mostRaces; count++) {
        if (performance.now() + leastMilliseconds > end && !task.affordsRace) break;
        const most = lacksTime([task]) || !task.affordsRace ? 1 : racing.mostContenders;
        const final = await race(run, runner, task, most);
        if (final) finals.set(task, { ...final, noisy: final.noisy || count > 0 });
        if (!final?.noisy || lacksTime([task])) break;
      }
    }
  }
  await Promise.all(run.runners.map(lane));
  return finals;
}

async function race(
  run: Run,
  runner: Runner,
  task: Task,
  most: number,
): Promise<Final | undefined> {
  const { standings, space } = task;
  const ranking = standings.ranking();
  const offered = await vendorKernelsFor(run, runner, task);
  const [firstChoice] = offered;
  const entrantOf = (name: string | undefined): Entrant[] => {
    const vendors = run.vendorMayWin ? offered.find((kernel) => kernel.name === name) : undefined;
    const entrant =
      name !== undefined && !standings.failed(name) && (vendors ?? run.history.entrant(name));
    return entrant ? [entrant] : [];
  };
  const contenders = ranking
    .filter(({ micros }) => micros <= racing.within * (ranking[0]?.micros ?? 0))
    .flatMap(({ name }) => entrantOf(name))
    .slice(0, most);
  const untuned = space.defaults.slice(0, 1).filter(({ name }) => !standings.failed(name));
  const vendors = run.vendorMayWin ? entrantOf(firstChoice?.name) : [];
  const entrants = distinct([...contenders, ...entrantOf(task.winner), ...untuned, ...vendors]);
  const guests =
    firstChoice && vendors.length === 0 ? [{ ...firstChoice, forComparison: true }] : [];
  const reference = untuned[0] ?? entrants[0];
  if (!reference) return undefined;

  const expected = standings.micros;
  const job = {
    ...jobFor(run, task, [...entrants, ...guests], "final"),
    reference: { kernel: reference.name },
  };
  const outcomes = await measure(run, runner, task, job);
  if (!outcomes || !(await run.history.record(job, outcomes))) return undefined;
  const microsOf = (name: string | undefined): number | null =>
    finiteMedian(outcomes[job.entrants.findIndex((entrant) => entrant.name === name)]);
  const kernel = task.winner;
  const micros = microsOf(kernel);
  if (kernel === undefined || micros === null) return undefined;
  // A machine that has slowed down as a whole changes every time alike, and no ratio.
  const changes = entrants
    .map(({ name }) => (microsOf(name) ?? Number.NaN) / (expected.get(name) ?? Number.NaN))
    .filter(Number.isFinite);
  return {
    kernel,
    micros,
    defaultMicros: microsOf(untuned[0]?.name),
    peerMicros: microsOf(firstChoice?.name),
    noisy: Math.max(...changes) > racing.disagreement * Math.min(...changes),
  };
}

function distinct(entrants: readonly Entrant[]): Entrant[] {
  return [...new Map(entrants.map((entrant) => [entrant.name, entrant])).values()];
}
