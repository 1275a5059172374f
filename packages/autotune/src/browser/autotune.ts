import type { Kernel } from "@kernelpick/kernels";
import type { Selector } from "@kernelpick/selector";
import { shortlisting } from "../policy.js";
import { withTimeLimit } from "../time-limit.js";
import type { Batch } from "../tune/batch.js";
import { confirmWinners } from "../tune/phases/confirm.js";
import { byPriority, tasksOf } from "../tune/priorities.js";
import { type Run, startRun } from "../tune/run.js";
import { runBatches } from "../tune/scheduler.js";
import type { Task } from "../tune/task.js";
import { racesMilliseconds } from "../tune/timetable.js";
import type { TuneOptions } from "../tune/tuning.js";
import { candidatesFor } from "./candidates.js";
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

/**
 * Tries a shipped selector's kernels on this device, and resolves to that selector with the
 * winners put first. Aborting, or running out of time, resolves with the winners so far. Trials are
 * kept in IndexedDB, so a later call does only what is left, and tries nothing once all is done.
 *
 * @param options - The shipped selector, the problems that matter, the device and the budget.
 * @example
 * ```js
 * import { autotune } from "@kernelpick/autotune/browser";
 * import { gemm } from "@kernelpick/problem-key";
 * import { defaultSelector } from "@kernelpick/runtime/defaults";
 *
 * const selector = await autotune({
 *   backend: "auto", // or `device`, to tune for your own GPUDevice
 *   shortlist: defaultSelector,
 *   problems: [{ problem: gemm({ m: 1, n: 256, k: 64, order: "row" }), count: 12 }],
 *   budgetSeconds: 5,
 * });
 * console.log(selector.format); // → kernelpick-selector
 * ```
 */
export async function autotune(options: AutotuneOptions): Promise<Selector> {
  const { shortlist } = options;
  if (shortlist?.format !== "kernelpick-selector") {
    throw new TypeError("shortlist must be a selector, such as the runtime's defaultSelector");
  }
  return withSession({ ...options, keepsCeilings: true }, (equipment, tag) =>
    withTimeLimit(1000 * equipment.budgetSeconds, options.signal, async (signal) => {
      const run = await startRun({ ...options, ...equipment }, signal);
      const tasks = byPriority(tasksOf(run, options.problems).tasks);
      await tryShortlist(run, tasks, shortlist);
      return withoutTag(withWinners(shortlist, run, tasks), tag);
    }),
  );
}

async function tryShortlist(run: Run, tasks: readonly Task[], shortlist: Selector): Promise<void> {
  const { mostCandidates, perTurn, greatestFinalsShare } = shortlisting;
  const candidates = new Map<Task, Kernel[]>();
  function* batches(): Generator<Batch> {
    for (let turn = 0; turn < mostCandidates / perTurn; turn++) {
      for (const task of tasks) {
        const own = candidates.get(task) ?? candidatesFor(task.space, run.device, shortlist);
        candidates.set(task, own);
        const entrants = task.claim(own.slice(turn * perTurn, (turn + 1) * perTurn));
        if (entrants.length > 0) yield { task, entrants };
      }
    }
  }
  function unraced(): Task[] {
    const lastStages = new Map(run.history.trials.map(({ problem, stage }) => [problem, stage]));
    return tasks.filter(({ key }) => lastStages.get(key) === "search");
  }
  const kept = (): number =>
    Math.min(racesMilliseconds(run, unraced()), greatestFinalsShare * run.budgetMilliseconds);
  await runBatches(run, batches(), () => run.deadline - kept());
  await confirmWinners(run, unraced(), run.deadline);
}
