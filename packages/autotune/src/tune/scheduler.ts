import { traitsOf } from "@kernelpick/gpu-backend/instruments";
import pLimit from "p-limit";
import type { Entrant, Runner } from "../runner/runner.js";
import { pause } from "../time-limit.js";
import { type Batch, runBatch } from "./batch.js";
import type { Run } from "./run.js";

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
  const over = (): boolean =>
    run.signal.aborted || phase.signal.aborted || performance.now() >= end();

  async function lane(runner: Runner): Promise<void> {
    const waiting = new Map<Batch, Promise<Batch>>();
    const compile = (entrant: Entrant): Promise<void> => runner.compile(entrant, phase.signal);

    async function nextCompiled(): Promise<Batch | undefined> {
      while (!over()) {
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
        const ready = await Promise.race([
          ...waiting.values(),
          pause(batch ? 0 : pollMilliseconds),
        ]);
        if (ready && waiting.delete(ready)) return ready;
      }
      return undefined;
    }

    // The next batch is prepared while this one runs, unless that would disturb its timing.
    const { runsOnHost } = traitsOf(run.device);
    for (let batch = await nextCompiled(); batch; ) {
      const running = runBatch(run, runner, batch, end);
      [batch] = await Promise.all([(runsOnHost ? running : pause(0)).then(nextCompiled), running]);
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
