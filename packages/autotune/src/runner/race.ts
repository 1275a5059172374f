import { DeviceError } from "@kernelpick/gpu-backend";
import { traitsOf } from "@kernelpick/gpu-backend/instruments";
import type { Outcome } from "@kernelpick/kernel-cache-nearest";
import type { DeviceTestbed } from "../measure/testbed.js";
import { interleave, plausible, type Sampling, type Timer } from "../measure/timer.js";
import { type Resources, withResources } from "../resources.js";
import type { Candidate } from "../verify/candidate.js";
import type { Job } from "./runner.js";

/** Makes a candidate, whose memory `resources` then holds. */
export type Entry = (resources: Resources) => Promise<Candidate>;

type Admission = Outcome | { readonly timer: Timer; readonly relativeError: number };

const sampling: Record<Job["stage"], Sampling> = {
  search: { rounds: 3, patienceMicros: 30_000 },
  final: { rounds: 9, patienceMicros: 600_000 },
};

/** Verifies each entry by itself, and times those that pass against each other. */
export function race(
  testbed: DeviceTestbed,
  entries: readonly Entry[],
  { stage, cutoffMicros }: Job,
): Promise<Outcome[]> {
  return withResources(async (resources) => {
    const admitted: Admission[] = [];
    for (const entry of entries) {
      admitted.push(await admit(testbed, entry, stage, resources).catch(harmlessFailure));
    }
    const timers = admitted.flatMap((entry) => ("timer" in entry ? [entry.timer] : []));
    const samples = await interleave(timers, { ...sampling[stage], cutoffMicros });
    return admitted.map((entry): Outcome => {
      if (!("timer" in entry)) return entry;
      const samplesMicros = plausible(samples[timers.indexOf(entry.timer)] ?? []);
      return samplesMicros.length > 0
        ? { status: "measured", samplesMicros, relativeError: entry.relativeError }
        : { status: "device-lost", reason: "the device's clock gave no possible time" };
    });
  });
}

async function admit(
  testbed: DeviceTestbed,
  entry: Entry,
  stage: Job["stage"],
  resources: Resources,
): Promise<Admission> {
  const candidate = await entry(resources);
  const { fault, relativeError, inconclusive } = await testbed.verifier.verify(candidate);
  if (fault && inconclusive) throw new DeviceError("device-lost", fault);
  if (fault) return { status: "wrong-result", reason: fault };
  const sampleMicros = traitsOf(testbed.device.info).sampleMicros[stage];
  return { timer: await testbed.time(candidate, sampleMicros, resources), relativeError };
}

/** A failure that leaves the device usable concerns one entry alone. */
function harmlessFailure(error: unknown): Outcome {
  if (!(error instanceof DeviceError)) throw error;
  const { fault, message: reason } = error;
  if (fault === "compile-failed" || fault === "launch-failed" || fault === "out-of-memory") {
    return { status: fault, reason };
  }
  throw error;
}
