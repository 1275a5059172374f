import type { Command, Device } from "@kernelpick/gpu-backend";
import { traitsOf } from "@kernelpick/gpu-backend/instruments";
import type { Buffers, Check, Operand } from "@kernelpick/kernels";
import { Resources } from "../resources.js";
import type { Candidate } from "../verify/candidate.js";
import { Verifier } from "../verify/verifier.js";
import { type Neighbour, neighbourOn } from "./foreign-kernel.js";
import { inSlices, startRollingTimer } from "./rolling-timer.js";
import { rotationOf } from "./rotation.js";
import { startTimer, type Timer } from "./timer.js";
import type { TimingMode } from "./timing-mode.js";

const slicesPerSample = 5;

/** One problem set up on a device: ready to verify candidates and to time them. */
export class DeviceTestbed {
  readonly resources: Resources;
  readonly device: Device;
  readonly verifier: Verifier;
  #rotation: Buffers[] | undefined;
  #neighbour: Neighbour | undefined;
  #nextSet = 0;
  readonly #kept = new Map<string, Timer>();

  private constructor(device: Device, verifier: Verifier, resources: Resources) {
    this.device = device;
    this.verifier = verifier;
    this.resources = resources;
  }

  static async open(
    device: Device,
    operands: readonly Operand[],
    checks: readonly Check[],
    { cache, between }: TimingMode,
  ): Promise<DeviceTestbed> {
    const resources = new Resources();
    try {
      const verifier = await Verifier.open(device, operands, checks, resources);
      const testbed = new DeviceTestbed(device, verifier, resources);
      const originals = await verifier.realisticOperands();
      const sets = cache === "cold" ? await rotationOf(device, originals, resources) : [];
      testbed.#rotation = sets.length > 1 ? sets : undefined;
      testbed.#neighbour = between ? await neighbourOn(device) : undefined;
      return testbed;
    } catch (error) {
      resources.dispose();
      throw error;
    }
  }

  /** A timer that lasts as long as the testbed, for a kernel that is timed beside many others. */
  async keptTimer(
    name: string,
    sampleMicros: number,
    equip: (resources: Resources) => Promise<Candidate>,
    expectedMicros?: number,
  ): Promise<Timer> {
    const { resources } = this;
    const timer =
      this.#kept.get(name) ??
      (await this.time(await equip(resources), sampleMicros, resources, expectedMicros));
    this.#kept.set(name, timer);
    return timer;
  }

  /** Starts timing a candidate. `resources` holds what that takes. */
  async time(
    candidate: Candidate,
    sampleMicros: number,
    resources: Resources,
    expectedMicros?: number,
  ): Promise<Timer> {
    const { device } = this;
    const sets = this.#rotation ?? [await this.verifier.realisticOperands()];
    const own = (set: number): readonly Command[] =>
      candidate.commands(sets[set % sets.length] ?? {});
    if (traitsOf(device.info).runsOnHost) {
      const nextCall = (): readonly Command[] => own(this.#nextSet++);
      const slice = await startRollingTimer(device, nextCall, sampleMicros / slicesPerSample);
      return inSlices(slice, slicesPerSample, sampleMicros);
    }
    const options = { sets: sets.length, sampleMicros, expectedMicros };
    // An empty problem launches nothing, so there is nothing to come between.
    if (!this.#neighbour || own(0).length === 0) {
      return startTimer(device, { ...options, call: own }, resources);
    }
    const { dispatch, micros } = this.#neighbour;
    const call = (set: number): Command[] => [dispatch, ...own(set)];
    const both = await startTimer(device, { ...options, call }, resources);
    return {
      firstMicros: both.firstMicros - micros,
      sample: async () => (await both.sample()) - micros,
    };
  }
}
