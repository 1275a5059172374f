import type { Ceilings, DeviceInfo } from "@kernelpick/gpu-backend";
import type { Outcome, Trial } from "@kernelpick/kernel-cache-nearest";
import { formatProblem } from "@kernelpick/problem-key";
import { identityOf, sourceHashOf } from "./catalog.js";
import { timingModeOn } from "./measure/timing-mode.js";
import { isYardstick, type Job } from "./runner/runner.js";
import { finiteMedian } from "./standings.js";

/**
 * The trials that a finished job amounts to. Their ids come from the job's, so a job that is
 * collected twice still lands in a store once.
 * @internal
 */
export function trialsOf(
  job: Job,
  outcomes: readonly Outcome[],
  origin: { readonly device: DeviceInfo; readonly ceilings: Ceilings; readonly at: Date },
): Trial[] {
  const { backend, name, vendor, architecture, driver, compiler, ...rest } = origin.device;
  const details = { ...rest, ceilings: origin.ceilings };
  // A crash or a hang is the outcome of a whole race, and cannot be held against any one kernel.
  const spoilt = outcomes.some(({ status }) => status === "crashed" || status === "timed-out");
  if (spoilt && job.entrants.filter((entrant) => !isYardstick(entrant, job)).length > 1) return [];
  const kernel = job.reference?.kernel;
  const micros = finiteMedian(outcomes[job.entrants.findIndex((of) => of.name === kernel)]);
  return job.entrants.flatMap((entrant, index) => {
    const outcome = outcomes[index];
    if (!outcome || isYardstick(entrant, job)) return [];
    if ("peer" in entrant && entrant.forComparison) return [];
    const isCompared = kernel && micros && kernel !== entrant.name && outcome.status === "measured";
    return {
      id: `${job.id}.${index}`,
      at: origin.at.toISOString(),
      device: { backend, name, vendor, architecture, driver, compiler, details },
      problem: job.key ?? formatProblem(job.problem),
      kernel: identityOf(entrant),
      sourceHash: sourceHashOf(entrant),
      ...(job.checksHash && { checksHash: job.checksHash }),
      cache: job.cache,
      ...(timingModeOn(origin.device, job).between && { between: true }),
      stage: job.stage,
      outcome,
      ...(isCompared && { reference: { kernel, micros } }),
    };
  });
}
