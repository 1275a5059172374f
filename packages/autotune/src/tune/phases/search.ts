import { searching, warmStarts } from "../../policy.js";
import type { StrategyName } from "../../search/index.js";
import { admit } from "../admission.js";
import type { Batch } from "../batch.js";
import { workloadMicrosOf } from "../priorities.js";
import { ProblemSearch } from "../problem-search.js";
import type { Run } from "../run.js";
import { runBatches } from "../scheduler.js";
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
  const queue = admit(tasks, timetable.searchMilliseconds());
  const open = new Set<ProblemSearch>();

  async function nextSearch(): Promise<ProblemSearch | undefined> {
    const { value: task } = queue.next();
    if (!task) return neediest(open);
    admitted.push(task);
    const hints = await run.history.hintsFor(task.key, warmStarts.fromOtherDevices);
    const search = new ProblemSearch(run, task, hints, strategy);
    open.add(search);
    // One that an earlier run has searched waits for those that it did not reach.
    return search.spentMilliseconds > 0 && task.affordsRace ? nextSearch() : search;
  }

  const end = (): number => timetable.searchEnd(admitted);
  async function* batches(): AsyncGenerator<Batch> {
    while (performance.now() < end()) {
      const search = await nextSearch();
      if (!search) return;
      const { task } = search;
      const isSlow = !task.affordsRace && task.bestMicros !== undefined;
      const isLate = isSlow && performance.now() + task.trialMilliseconds > end();
      const batch = task.abandoned || isLate ? undefined : await batchOf(search);
      if (batch) yield batch;
      else open.delete(search);
    }
  }

  await runBatches(run, batches(), end);
  return admitted;
}

/** The search that has had least of its share. */
function neediest(open: ReadonlySet<ProblemSearch>): ProblemSearch | undefined {
  const stakes = [...open].map((search) => ({ search, stake: workloadMicrosOf(search.task) }));
  const total = stakes.reduce((sum, { stake }) => sum + stake, 0) || 1;
  // Judged by the middle of its next batch, so that rounding to batches favours none.
  const halfBatch = (task: Task): number => (batchSizeOf(task) * task.trialMilliseconds) / 2;
  const used = ({ search, stake }: (typeof stakes)[number]): number =>
    (search.spentMilliseconds + halfBatch(search.task)) / (1 / open.size + stake / total);
  return stakes.sort((first, second) => used(first) - used(second))[0]?.search;
}

function batchSizeOf({ affordsRace, trialMilliseconds }: Task): number {
  const { least, most, milliseconds } = searching.batch;
  const size = Math.min(most, Math.max(least, Math.floor(milliseconds / trialMilliseconds)));
  return affordsRace ? size : 1;
}

async function batchOf(search: ProblemSearch): Promise<Batch | undefined> {
  const { task } = search;
  const forecast = task.trialMilliseconds;
  const entrants = await search.propose(batchSizeOf(task));
  task.exhausted = entrants.length === 0;
  if (task.exhausted) return undefined;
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
