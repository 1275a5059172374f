/** Which problems a search takes on, when the budget cannot do justice to all. */
import { admission, patience } from "../policy.js";
import { byPriority, dominantOf } from "./priorities.js";
import type { Task } from "./task.js";

function costOf(tasks: readonly Task[]): number {
  return tasks.reduce((sum, task) => sum + task.trialMilliseconds, 0);
}

/**
 * The problems to search in some time, in order. Lazy, so that each decision uses the pace of the
 * trials so far.
 */
export function* admit(tasks: readonly Task[], milliseconds: number): Generator<Task, undefined> {
  const { trialsToCoverAll, trialsAsRepresentative, greatestShare } = admission;
  const coversAll = trialsToCoverAll * costOf(tasks) <= milliseconds;
  const room = milliseconds / (coversAll ? trialsToCoverAll : trialsAsRepresentative);
  const roomForOne = (milliseconds / trialsToCoverAll) * Math.max(greatestShare, 1 / tasks.length);
  const roomForBrief = patience.greatestShare * milliseconds;
  const dominant = dominantOf(tasks);
  const isCheap = (task: Task): boolean => 4 * tasks.length * task.trialMilliseconds <= room;
  const [proper, brief]: [Task[], Task[]] = [[], []];
  let taken = 0;

  // A rerun goes first to what the earlier runs left undone.
  const ordered = [...new Set([...dominant, ...tasks.filter(isCheap), ...byPriority(tasks)])];
  const progressOf = (task: Task): number =>
    task.isSettled ? 2 : Number(task.bestMicros !== undefined && !dominant.has(task));
  for (const task of ordered.sort((a, b) => progressOf(a) - progressOf(b))) {
    const cost = task.trialMilliseconds;
    // The cheap ones together take under a quarter of the room.
    const fits = isCheap(task) || (cost <= roomForOne && taken + cost <= room);
    // A single trial of a dominant problem says more about the workload than any search of the rest.
    const fitsOnce = dominant.has(task) && !task.isSettled && costOf(brief) + cost <= roomForBrief;
    if (!fits && !fitsOnce) continue;
    (fits ? proper : brief).push(task);
    yield task;
    taken = costOf(proper);
  }
  // And it is still better than a prediction from nothing.
  const [cheapest] = tasks.toSorted((a, b) => a.trialMilliseconds - b.trialMilliseconds);
  const isIdle = proper.length + brief.length === 0;
  if (isIdle && cheapest && cheapest.trialMilliseconds < 2 * milliseconds) yield cheapest;
}
