import { traitsOf } from "@kernelpick/gpu-backend/instruments";
import type { Outcome } from "@kernelpick/kernel-cache-nearest";
import { searching } from "../policy.js";
import type { Entrant, Job, Runner } from "../runner/runner.js";
import { finiteMedian, isHarmless } from "../standings.js";
import { pause } from "../time-limit.js";
import { measure, trialJobFor } from "./jobs.js";
import type { Run } from "./run.js";
import type { Task } from "./task.js";

/** Kernels to try on one problem, while it is set up on the device. */
export interface Batch {
  readonly task: Task;
  readonly entrants: readonly Entrant[];
  /** `micros` is the time, scaled by its reference's, which is known even if it leaves no trial. */
  onTrial?(entrant: Entrant, milliseconds: number, micros: number | null): void;
}

/**
 * Tries a batch's kernels in heats, each of which is one job with one reference. If anything goes
 * wrong in a heat, nobody can be blamed or believed, so the rest of the batch runs one by one.
 */
export async function runBatch(
  run: Run,
  runner: Runner,
  { task, entrants, onTrial }: Batch,
  end: () => number,
): Promise<void> {
  const waiting = [...entrants];
  let isSuspect = false;
  let recording: Promise<void> | undefined;
  while (waiting.length > 0) {
    // A reference must be on record before anything is related to it.
    if (task.bestMicros === undefined) await recording;
    const start = performance.now();
    // A slow problem's trial must not run far into the next phase, unless it is its first.
    const overrun = task.bestMicros === undefined || task.affordsRace ? 0 : task.trialMilliseconds;
    if (run.signal.aborted || task.abandoned || start + overrun >= end()) break;
    const heat = waiting.slice(0, isSuspect ? 1 : heatSize(run, task, waiting, end() - start));
    const job = trialJobFor(run, task, heat);
    // The last trials are written to the store while the device is busy with these.
    const [outcomes] = await Promise.all([measure(run, runner, task, job), recording]);
    if (!outcomes) break;
    if (heat.length > 1 && !outcomes.every(isHarmless)) {
      isSuspect = true;
      continue;
    }
    waiting.splice(0, heat.length);
    const milliseconds = (performance.now() - start) / heat.length;
    if (outcomes[0]?.status === "measured") task.observe(milliseconds);
    recording = pause(0).then(async () => {
      await run.history.record(job, outcomes);
      for (const [at, entrant] of heat.entries()) {
        onTrial?.(entrant, milliseconds, scaledMicros(job, outcomes, at));
      }
    });
  }
  for (const entrant of waiting) task.release(entrant);
  await recording;
}

/**
 * A problem's first trial shows how long the others will take. On a processor, only the very next
 * moment is a fair comparison.
 */
function heatSize(
  { device, history }: Run,
  task: Task,
  waiting: readonly Entrant[],
  leftMilliseconds: number,
): number {
  if (!task.isPaced || traitsOf(device).runsOnHost || device.software) return 1;
  const { most, milliseconds } = searching.batch;
  const fitting = Math.min(milliseconds, leftMilliseconds) / task.trialMilliseconds;
  const doubtful = waiting.findIndex((entrant) => history.hasVariantFailed(entrant));
  return Math.max(1, Math.min(most, Math.floor(fitting), doubtful < 0 ? Infinity : doubtful));
}

function scaledMicros({ reference }: Job, outcomes: readonly Outcome[], at: number): number | null {
  const [own, yardstick] = [finiteMedian(outcomes[at]), finiteMedian(outcomes.at(-1))];
  return own && yardstick && reference?.micros ? (own * reference.micros) / yardstick : own;
}
