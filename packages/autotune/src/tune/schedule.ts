import type { DeviceInfo } from "@kernelpick/gpu-backend";
import type { Outcome } from "@kernelpick/kernel-cache-nearest";
import pLimit from "p-limit";
import type { Entrant, Job, Runner } from "../runner/runner.js";
import { withTimeLimit } from "../time-limit.js";
import type { Run } from "./run.js";
import type { Target } from "./target.js";

/** Kernels to try on one problem, one after another, while it is set up on the device. */
export interface Batch {
  readonly target: Target;
  readonly entrants: readonly Entrant[];
  onTrial?(entrant: Entrant, milliseconds: number): void;
}

/** Gives the next batch, or nothing when it has none to give for now. */
export type BatchSource = () => Batch | undefined | Promise<Batch | undefined>;

/** Sampling ends early for a kernel this much slower than the best. */
const cutoffRatio = 1.25;
/** A kernel hangs if it takes this many ordinary trials' time, after its grace. */
const hang = { trials: 40, shareAtFirst: 0.1 };
/** No one job may take more than this share of the time that is left. */
const greatestShare = 0.6;
/** How often to look at the clock while waiting for the compiler. */
const pollMilliseconds = 50;

/**
 * Runs batches until there are no more, or until `end`. Several are compiled at once, and whichever
 * is ready first goes to the device, which so keeps measuring while the compiler works.
 */
export async function runBatches(run: Run, next: BatchSource, end: () => number): Promise<void> {
  const phase = new AbortController();
  // A source that is busy preparing for one runner would tell another that nothing is left.
  const inTurn = pLimit(1);
  const over = (): boolean => run.signal.aborted || performance.now() >= end();

  async function lane(runner: Runner): Promise<void> {
    const waiting = new Map<Batch, Promise<Batch>>();
    const compile = (entrant: Entrant): Promise<void> => runner.compile(entrant, phase.signal);
    while (!over() && !phase.signal.aborted) {
      const batch = waiting.size <= runner.parallelCompiles ? await inTurn(next) : undefined;
      if (batch)
        waiting.set(
          batch,
          Promise.all(batch.entrants.map(compile)).then(() => batch),
        );
      if (waiting.size === 0) break;
      // With nothing ready and room for more, it is better to prepare another than to wait.
      const ready = await Promise.race([...waiting.values(), pause(batch ? 0 : pollMilliseconds)]);
      if (!ready) continue;
      waiting.delete(ready);
      await runBatch(run, runner, ready, over);
    }
    for (const { target, entrants } of waiting.keys()) {
      for (const entrant of entrants) target.release(entrant);
    }
  }

  try {
    await Promise.all(run.runners.map(lane));
  } finally {
    phase.abort();
  }
}

async function runBatch(
  run: Run,
  runner: Runner,
  batch: Batch,
  over: () => boolean,
): Promise<void> {
  const { target, entrants } = batch;
  let recording: Promise<void> | undefined;
  let best = target.bestMicros ?? Number.POSITIVE_INFINITY;
  for (const entrant of entrants) {
    if (over() || target.abandoned) {
      target.release(entrant);
      continue;
    }
    const job = { ...jobFor(run, target, [entrant], "search"), cutoffMicros: cutoffRatio * best };
    const start = performance.now();
    // The last trial is written to the store while the device is busy with this one.
    const [outcomes] = await Promise.all([measure(run, runner, target, job), recording]);
    const milliseconds = performance.now() - start;
    const [outcome] = outcomes ?? [];
    if (!outcome) continue;
    if (outcome.status === "measured") {
      target.observe(milliseconds);
      best = Math.min(best, ...outcome.samplesMicros);
    }
    recording = pause(0).then(async () => {
      await run.logbook.record(job, [outcome]);
      batch.onTrial?.(entrant, milliseconds);
    });
  }
  await recording;
}

export function jobFor(
  { device, mode, budgetMilliseconds }: Run,
  target: Target,
  entrants: readonly Entrant[],
  stage: Job["stage"],
): Job {
  const trials = hang.trials * entrants.length * (stage === "final" ? 3 : 1);
  // Until some kernel has passed, the problem may just be far slower than forecast.
  const benefit = target.bestMicros === undefined ? hang.shareAtFirst * budgetMilliseconds : 0;
  const limitSeconds =
    graceSeconds(device) + Math.max(trials * target.trialMilliseconds, benefit) / 1000;
  const { problem, key } = target;
  return { id: crypto.randomUUID(), problem, key, entrants, ...mode, stage, limitSeconds };
}

/** A job's outcomes, or nothing if it was stopped for want of time, which is no fault of a kernel. */
export function measure(
  run: Run,
  runner: Runner,
  target: Target,
  job: Job,
): Promise<Outcome[] | undefined> {
  const left = Math.max(0, run.deadline - performance.now());
  // There must be time to tell a kernel that hangs from a problem that is too large.
  const allowed = Math.max(greatestShare * left, 2000 * graceSeconds(run.device));
  return withTimeLimit(allowed, run.signal, (signal) =>
    runner.measure(job, signal).catch((error: unknown) => {
      if (!signal.aborted) throw error;
      target.abandoned = true;
      return undefined;
    }),
  );
}

/** A software GPU finishes compiling a kernel only when it is first run. */
function graceSeconds({ software }: DeviceInfo): number {
  return software ? 10 : 3;
}

function pause(milliseconds: number): Promise<undefined> {
  return new Promise((resolve) => setTimeout(() => resolve(undefined), milliseconds));
}
