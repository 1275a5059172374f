import type { Outcome } from "@kernelpick/kernel-cache-nearest";
import pLimit from "p-limit";
import type { Entrant, Job, Runner } from "../runner/runner.js";
import { finiteMedian } from "../standings.js";
import { measure, trialJobFor } from "./jobs.js";
import type { Run } from "./run.js";
import type { Task } from "./task.js";

/** Kernels to try on one problem, one after another, while it is set up on the device. */
export interface Batch {
  readonly task: Task;
  readonly entrants: readonly Entrant[];
  /** `micros` is the time, scaled by its reference's, which is known even if it leaves no trial. */
  onTrial?(entrant: Entrant, milliseconds: number, micros: number | null): void;
}

/** Gives batches, each made only when it is needed. */
export type BatchSource = Iterator<Batch> | AsyncIterator<Batch>;

/** How often to look at the clock while waiting for the compiler. */
const pollMilliseconds = 50;

/**
 * Runs batches until there are no more, or until `end`. Several are compiled at once, and whichever
 * is ready first goes to the device, which so keeps measuring while the compiler works.
 */
export async function runBatches(run: Run, source: BatchSource, end: () => number): Promise<void> {
  const phase = new AbortController();
  // A source that is busy preparing for one runner would tell another that nothing is left.
  const inTurn = pLimit(1);
  const next = async (): Promise<Batch | undefined> => (await source.next()).value;
  const over = (): boolean => run.signal.aborted || performance.now() >= end();

  async function lane(runner: Runner): Promise<void> {
    const waiting = new Map<Batch, Promise<Batch>>();
    const compile = (entrant: Entrant): Promise<void> => runner.compile(entrant, phase.signal);
    while (!over() && !phase.signal.aborted) {
      const batch = waiting.size <= runner.parallelCompiles ? await inTurn(next) : undefined;
      if (batch) {
        // A problem's first batch has the untuned choice and what won before, so none may overtake it.
        const isUntried = batch.task.bestMicros === undefined;
        const earlier = [...waiting].filter(([{ task }]) => isUntried && task === batch.task);
        const awaited = [...earlier.map(([, ready]) => ready), ...batch.entrants.map(compile)];
        waiting.set(
          batch,
          Promise.all(awaited).then(() => batch),
        );
      }
      if (waiting.size === 0) break;
      // With nothing ready and room for more, it is better to prepare another than to wait.
      const ready = await Promise.race([...waiting.values(), pause(batch ? 0 : pollMilliseconds)]);
      if (!ready) continue;
      waiting.delete(ready);
      await runBatch(run, runner, ready, end);
    }
    for (const { task, entrants } of waiting.keys()) {
      for (const entrant of entrants) task.release(entrant);
    }
  }

  try {
    await Promise.all(run.runners.map(lane));
  } finally {
    phase.abort();
  }
}

async function runBatch(run: Run, runner: Runner, batch: Batch, end: () => number): Promise<void> {
  const { task, entrants } = batch;
  let recording: Promise<void> | undefined;
  for (const entrant of entrants) {
    // A reference must be on record before anything is related to it.
    if (task.bestMicros === undefined) await recording;
    // A slow problem's trial must not run far into the next phase, unless it is its first.
    const overrun = task.bestMicros === undefined || task.affordsRace ? 0 : task.trialMilliseconds;
    if (run.signal.aborted || task.abandoned || performance.now() + overrun >= end()) {
      task.release(entrant);
      continue;
    }
    const job = trialJobFor(run, task, entrant);
    const start = performance.now();
    // The last trial is written to the store while the device is busy with this one.
    const [outcomes] = await Promise.all([measure(run, runner, task, job), recording]);
    const milliseconds = performance.now() - start;
    if (!outcomes?.[0]) continue;
    if (outcomes[0].status === "measured") task.observe(milliseconds);
    recording = pause(0).then(async () => {
      await run.history.record(job, outcomes);
      batch.onTrial?.(entrant, milliseconds, scaledMicros(job, outcomes));
    });
  }
  await recording;
}

function scaledMicros({ reference }: Job, outcomes: readonly Outcome[]): number | null {
  const [own = null, yardstick] = outcomes.map(finiteMedian);
  return own && yardstick && reference?.micros ? (own * reference.micros) / yardstick : own;
}

function pause(milliseconds: number): Promise<undefined> {
  return new Promise((resolve) => setTimeout(() => resolve(undefined), milliseconds));
}
