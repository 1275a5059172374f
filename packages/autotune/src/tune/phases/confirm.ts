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
      const hurried = performance.now() + racesMilliseconds(run, [task, ...waiting]) > end;
      const final = await race(run, runner, task, hurried ? 1 : racing.mostContenders);
      if (final) finals.set(task, final);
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
  const ranking = task.standings.ranking();
  const contenders = ranking
    .filter(({ micros }) => micros <= racing.within * (ranking[0]?.micros ?? 0))
    .slice(0, most)
    .map(({ name }) => run.history.entrant(name));
  const untuned = task.space.defaults
    .slice(0, 1)
    .filter(({ name }) => !task.standings.failed(name));
  const [firstChoice] = await vendorKernelsFor(run, runner, task);
  const eligible = run.vendorMayWin && firstChoice && !task.standings.failed(firstChoice.name);
  const entrants = distinct([...contenders, ...untuned, ...(eligible ? [firstChoice] : [])]);
  const guests = firstChoice && !eligible ? [{ ...firstChoice, forComparison: true }] : [];
  if (contenders.length === 0) return undefined;

  const job = jobFor(run, task, [...entrants, ...guests], "final");
  const outcomes = await measure(run, runner, task, job);
  if (!outcomes || !(await run.history.record(job, outcomes))) return undefined;
  const microsOf = (name: string | undefined): number | null =>
    finiteMedian(outcomes[job.entrants.findIndex((entrant) => entrant.name === name)]);
  const kernel = task.winner;
  const micros = microsOf(kernel);
  if (kernel === undefined || micros === null) return undefined;
  const [defaultMicros, peerMicros] = [microsOf(untuned[0]?.name), microsOf(firstChoice?.name)];
  return { kernel, micros, defaultMicros, peerMicros };
}

function distinct(entrants: readonly Entrant[]): Entrant[] {
  return [...new Map(entrants.map((entrant) => [entrant.name, entrant])).values()];
}
