import type { DeviceInfo } from "@kernelpick/gpu-backend";
import { traitsOf } from "@kernelpick/gpu-backend/instruments";
import type { Outcome } from "@kernelpick/kernel-cache-nearest";
import { checksHashOf } from "../freshness.js";
import { patience, searching } from "../policy.js";
import { randomId } from "../random-id.js";
import { vendorPeerFor } from "../runner/peer.js";
import type { Entrant, Job, Runner, VendorKernel } from "../runner/runner.js";
import { withTimeLimit } from "../time-limit.js";
import type { Run } from "./run.js";
import type { Task } from "./task.js";

export function jobFor(
  { device, mode, budgetMilliseconds }: Run,
  task: Task,
  entrants: readonly Entrant[],
  stage: Job["stage"],
): Job {
  const trials = patience.trials * entrants.length * (stage === "final" ? 3 : 1);
  const atFirst = task.bestMicros === undefined ? patience.shareAtFirst * budgetMilliseconds : 0;
  const limitSeconds =
    graceSeconds(device) + Math.max(trials * task.trialMilliseconds, atFirst) / 1000;
  const { problem, key } = task;
  const checksHash = checksHashOf(task.space.family);
  return {
    id: randomId(),
    problem,
    key,
    checksHash,
    entrants,
    ...mode,
    stage,
    limitSeconds,
  };
}

/** A search's trials of some kernels, in turns with a reference if one has passed. */
export function trialJobFor(run: Run, task: Task, heat: readonly Entrant[]): Job {
  const { standings, space } = task;
  const ranking = standings.ranking().filter(({ name }) => run.history.entrant(name));
  const [best] = ranking;
  if (!best) return jobFor(run, task, heat, "search");
  // Related to one fixed kernel, errors do not add up from one best to the next.
  const untuned = ranking.find(({ name }) => name === space.untuned?.name);
  const leeway = searching.slowReferenceSamples * traitsOf(run.device).sampleMicros.search;
  const { name, micros } = untuned && untuned.micros <= 2 * best.micros + leeway ? untuned : best;
  return {
    ...jobFor(run, task, heat, "search"),
    entrants: [...heat, run.history.entrant(name) as Entrant],
    reference: { kernel: name, micros },
    cutoffMicros: searching.cutoffRatio * best.micros,
  };
}

/** A job's outcomes, or nothing if it was stopped for want of time, which is no fault of a kernel. */
export function measure(
  run: Run,
  runner: Runner,
  task: Task,
  job: Job,
): Promise<Outcome[] | undefined> {
  const start = performance.now();
  const left = Math.max(0, run.deadline - start);
  const isVital = task.bestMicros === undefined && !task.affordsRace;
  const share = isVital ? patience.greatestFirstShare : patience.greatestShare;
  // There must be time to tell a kernel that hangs from a problem that is too large.
  const allowed = Math.max(share * left, 2000 * graceSeconds(run.device));
  return withTimeLimit(allowed, run.signal, (signal) =>
    runner.measure(job, signal).catch((error: unknown) => {
      if (!signal.aborted) throw error;
      task.abandonedAfter = performance.now() - start;
      return undefined;
    }),
  );
}

/** The algorithms that the device's vendor offers for a problem, its first choice first. */
export async function vendorKernelsFor(
  { device, signal }: Run,
  runner: Runner,
  { problem }: Task,
): Promise<VendorKernel[]> {
  const peer = vendorPeerFor(device, problem.op);
  try {
    return peer ? await runner.vendorKernels(peer, problem, signal) : [];
  } catch (error) {
    if (signal.aborted) return [];
    throw error;
  }
}

function graceSeconds({ software }: DeviceInfo): number {
  return patience.graceSeconds[software ? "software" : "hardware"];
}
