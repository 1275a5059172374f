import { type Command, type Device, DeviceError } from "@kernelpick/gpu-backend";
import type { Outcome } from "@kernelpick/kernel-cache-nearest";
import type { Buffers, Check, Operand } from "@kernelpick/kernels";
import { startRollingTimer } from "../measure/rolling-timer.js";
import { rotationOf } from "../measure/rotation.js";
import { interleave, plausible, type Sampling, startTimer, type Timer } from "../measure/timer.js";
import type { Candidate } from "../verify/candidate.js";
import { probeFor } from "../verify/open-probe.js";
import { Resources, withResources } from "../verify/resources.js";
import { Verifier } from "../verify/verifier.js";
import type { Job } from "./runner.js";

/** Makes a candidate, whose memory `resources` then holds. */
export type Entry = (resources: Resources) => Promise<Candidate>;

const sampling: Record<Job["stage"], Sampling> = {
  search: { rounds: 3, patienceMicros: 30_000 },
  final: { rounds: 9, patienceMicros: 600_000 },
};

/** CUDA's events are precise. A browser's timestamps step by 65 µs, and a processor is noisy. */
export function sampleMicrosFor(backend: string, stage: Job["stage"]): number {
  if (backend === "cuda") return stage === "final" ? 1000 : 300;
  return stage === "final" ? 4000 : 1500;
}

/** One problem set up on a device: ready to verify candidates and to time them. */
export class Rig {
  readonly resources = new Resources();
  readonly #device: Device;
  readonly #verifier: Verifier;
  #rotation: Buffers[] | undefined;
  #nextSet = 0;

  private constructor(device: Device, verifier: Verifier) {
    this.#device = device;
    this.#verifier = verifier;
  }

  static async open(
    device: Device,
    operands: readonly Operand[],
    checks: readonly Check[],
    cache: Job["cache"],
  ): Promise<Rig> {
    const rig = new Rig(device, new Verifier(device, await probeFor(device)));
    try {
      await rig.#verifier.load(operands, checks, rig.resources);
      const originals = await rig.#verifier.realisticOperands();
      const sets = cache === "cold" ? await rotationOf(device, originals, rig.resources) : [];
      rig.#rotation = sets.length > 1 ? sets : undefined;
      return rig;
    } catch (error) {
      rig.resources.dispose();
      throw error;
    }
  }

  /** Verifies each entry by itself, and times those that pass against each other. */
  race(entries: readonly Entry[], { stage, cutoffMicros }: Job): Promise<Outcome[]> {
    return withResources(async (resources) => {
      const admitted: (Outcome | { timer: Timer; relativeError: number })[] = [];
      for (const entry of entries) {
        admitted.push(await this.#admit(entry, stage, resources).catch(harmlessFailure));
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

  async #admit(
    entry: Entry,
    stage: Job["stage"],
    resources: Resources,
  ): Promise<Outcome | { timer: Timer; relativeError: number }> {
    const candidate = await entry(resources);
    const { fault, relativeError } = await this.#verifier.verify(candidate);
    if (fault) return { status: "wrong-result", reason: fault };
    const sets = this.#rotation ?? [await this.#verifier.realisticOperands()];
    const call = (set: number): readonly Command[] =>
      candidate.commands(sets[set % sets.length] ?? {});
    const sampleMicros = sampleMicrosFor(this.#device.info.backend, stage);
    const timer = this.#device.view
      ? await startRollingTimer(this.#device, () => call(this.#nextSet++), sampleMicros)
      : await startTimer(this.#device, { call, sets: sets.length, sampleMicros }, resources);
    return { timer, relativeError };
  }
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
