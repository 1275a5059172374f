import { admission, searching, warmStarts } from "../../policy.js";
import type { StrategyName } from "../../search/index.js";
import { byPriority, workloadMicrosOf } from "../priorities.js";
import { ProblemSearch } from "../problem-search.js";
import type { Run } from "../run.js";
import { type Batch, runBatches } from "../scheduler.js";
import type { Task } from "../task.js";
import type { Timetable } from "../timetable.js";

/**
 * Searches as many problems as the time allows, and resolves to those. Half the time is shared
 * equally, and half by call count times time.
 */
export async function searchProblems(
  run: Run,
  tasks: readonly Task[],
  timetable: Timetable,
  strategy: StrategyName,
): Promise<Task[]> {
  const admitted: Task[] = [];
  const queue = admissions(tasks, admitted, timetable.searchMilliseconds());
  const open = new Set<ProblemSearch>();

  async function nextSearch(): Promise<ProblemSearch | undefined> {
    const { value: task } = queue.next();
    if (!task) return neediest(open);
    admitted.push(task);
    const hints = await run.history.hintsFor(task.key, warmStarts.fromOtherDevices);
    const search = new ProblemSearch(run, task, hints, strategy);
    open.add(search);
    // One that an earlier run has searched waits for those that it did not reach.
    return search.spentMilliseconds > 0 ? nextSearch() : search;
  }

  const end = (): number => timetable.searchEnd(admitted);
  async function* batches(): AsyncGenerator<Batch> {
    while (performance.now() < end()) {
      const search = await nextSearch();
      if (!search) return;
      const batch = search.task.abandoned ? undefined : batchOf(search);
      if (batch) yield batch;
      else open.delete(search);
    }
  }

  await runBatches(run, batches(), end);
  return admitted;
}

/** Lazy, so that each decision uses the pace of the trials so far. */
function* admissions(
  tasks: readonly Task[],
  admitted: readonly Task[],
  milliseconds: number,
): Generator<Task, undefined> {
  const costOf = (some: readonly Task[]): number =>
    some.reduce((sum, task) => sum + task.trialMilliseconds, 0);
  const coversAll = admission.trialsToCoverAll * costOf(tasks) <= milliseconds;
  const room =
    milliseconds / (coversAll ? admission.trialsToCoverAll : admission.trialsAsRepresentative);
  const roomForOne =
    (milliseconds / admission.trialsToCoverAll) *
    Math.max(admission.greatestShare, 1 / tasks.length);
  let taken = 0;
  // Those that together take under a quarter of the room go first, lest a slow one crowd them out.
  const cheap = tasks.filter((task) => 4 * tasks.length * task.trialMilliseconds <= room);
  for (const task of new Set([...cheap, ...byPriority(tasks)])) {
    const cost = task.trialMilliseconds;
    if (cost > roomForOne || taken + cost > room) continue;
    yield task;
    taken = costOf(admitted);
  }
  // A single trial is still better than a prediction from nothing.
  const [cheapest] = tasks.toSorted((a, b) => a.trialMilliseconds - b.trialMilliseconds);
  if (admitted.length === 0 && cheapest && cheapest.trialMilliseconds < 2 * milliseconds)
    yield cheapest;
}

/** The search that has had least of its share. */
function neediest(open: ReadonlySet<ProblemSearch>): ProblemSearch | undefined {
  const stakes = [...open].map((search) => ({ search, stake: workloadMicrosOf(search.task) }));
  const total = stakes.reduce((sum, { stake }) => sum + stake, 0) || 1;
  const used = ({ search, stake }: (typeof stakes)[number]): number =>
    search.spentMilliseconds / (1 / open.size + stake / total);
  return stakes.sort((first, second) => used(first) - used(second))[0]?.search;
}

function batchOf(search: ProblemSearch): Batch | undefined {
  const { task } = search;
  const forecast = task.trialMilliseconds;
  const size = Math.min(
    searching.batch.most,
    Math.max(searching.batch.least, Math.floor(searching.batch.milliseconds / forecast)),
  );
  const entrants = search.propose(size);
  if (entrants.length === 0) return undefined;
  // Charged at once, or the same search would fill the queue while its kernels compile.
  search.spentMilliseconds += entrants.length * forecast;
  return {
    task,
    entrants,
    onTrial(entrant, milliseconds): void {
      search.spentMilliseconds += milliseconds - forecast;
      search.learn(entrant);
    },
  };
}
