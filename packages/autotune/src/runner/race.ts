import { DeviceError } from "@kernelpick/gpu-backend";
import { traitsOf } from "@kernelpick/gpu-backend/instruments";
import type { Outcome } from "@kernelpick/kernel-cache-nearest";
import type { DeviceTestbed } from "../measure/testbed.js";
import { beside, interleave, plausible, type Sampling, type Timer } from "../measure/timer.js";
import { type Resources, withResources } from "../resources.js";
import type { Candidate } from "../verify/candidate.js";
import { type Entrant, isYardstick, type Job } from "./runner.js";

/** Makes an entrant into a candidate, whose memory `resources` then holds. */
export type Equip = (entrant: Entrant, resources: Resources) => Promise<Candidate>;

type Admission = Outcome | { readonly timer: Timer; readonly relativeError: number | null };

const sampling: Record<Job["stage"], Sampling> = {
  search: { rounds: 3, patienceMicros: 30_000 },
  final: { rounds: 9, patienceMicros: 600_000 },
};

/** Verifies each entrant by itself, and times those that pass against each other. */
export function race(testbed: DeviceTestbed, job: Job, equip: Equip): Promise<Outcome[]> {
  const sampleMicros = traitsOf(testbed.device.info).sampleMicros[job.stage];
  const expectedMicros = job.reference?.micros;

  async function admit(entrant: Entrant, resources: Resources): Promise<Admission> {
    if (isYardstick(entrant, job)) {
      const timer = await testbed.keptTimer(
        entrant.name,
        sampleMicros,
        (kept) => equip(entrant, kept),
        expectedMicros,
      );
      return { timer, relativeError: null };
    }
    const candidate = await equip(entrant, resources);
    const { fault, relativeError, inconclusive } = await testbed.verifier.verify(candidate);
    if (fault && inconclusive) throw new DeviceError("device-lost", fault);
    if (fault) return { status: "wrong-result", reason: fault };
    const timer = await testbed.time(candidate, sampleMicros, resources, expectedMicros);
    return { timer, relativeError };
  }

  return withResources(async (resources) => {
    const admitted: Admission[] = [];
    for (const entrant of job.entrants) {
      admitted.push(await admit(entrant, resources).catch(harmlessFailure));
    }
    const timers = admitted.flatMap((entry) => ("timer" in entry ? [entry.timer] : []));
    const samples = await sample(timers, job);
    return admitted.map((entry): Outcome => {
      if (!("timer" in entry)) return entry;
      const samplesMicros = plausible(samples[timers.indexOf(entry.timer)] ?? []);
      return samplesMicros.length > 0
        ? { status: "measured", samplesMicros, relativeError: entry.relativeError }
        : { status: "device-lost", reason: "the device's clock gave no possible time" };
    });
  });
}

function sample(timers: readonly Timer[], job: Job): Promise<number[][]> {
  const { stage, cutoffMicros, reference } = job;
  const [candidates, yardstick] = [timers.slice(0, -1), timers.at(-1)];
  if (stage === "final" || !reference || !yardstick || candidates.length === 0) {
    return interleave(timers, { ...sampling[stage], cutoffMicros });
  }
  const cutoffRatio = (cutoffMicros ?? Infinity) / (reference.micros ?? 0);
  return beside(candidates, yardstick, { ...sampling[stage], cutoffRatio });
}

/** A failure that leaves the device usable concerns one entrant alone. */
function harmlessFailure(error: unknown): Outcome {
  if (!(error instanceof DeviceError)) throw error;
  const { fault, message: reason } = error;
  if (fault === "compile-failed" || fault === "launch-failed" || fault === "out-of-memory") {
    return { status: fault, reason };
  }
  throw error;
}
