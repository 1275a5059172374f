import type { Ceilings } from "@kernelpick/gpu-backend";
import { type Device, DeviceError, type DeviceInfo, type Program } from "@kernelpick/gpu-backend";
import type { Outcome } from "@kernelpick/kernel-cache-nearest";
import { type Check, type Family, kernelName } from "@kernelpick/kernels";
import { type Problem, schemaOf } from "@kernelpick/problem-key";
import { LRUCache } from "lru-cache";
import { familyOf } from "../family-of.js";
import { measureCeilings } from "../measure/ceilings.js";
import { DeviceTestbed } from "../measure/testbed.js";
import { type TimingMode, timingModeOn } from "../measure/timing-mode.js";
import type { Resources } from "../resources.js";
import { type Candidate, equipKernel } from "../verify/candidate.js";
import { checksOf } from "../verify/checks-of.js";
import type { Peer } from "./peer.js";
import { race } from "./race.js";
import type { Entrant, Job, VendorKernel } from "./runner.js";

/** What a worker has to work with. */
export interface Equipment {
  readonly device: Device;
  readonly families: readonly Family[];
  /** Opens a peer by its name. Rejects with a `DeviceError` if it is not to be had. */
  readonly openPeer?: (name: string) => Promise<Peer>;
}

/** Above what rounding partial sums to bf16 costs, and far below any wrong layout. */
const comparisonError = 0.01;
const keptCheckValues = 2 ** 25;

/** The worker's side of a runner. Every argument and result is plain data. */
export class TrialExecutor {
  readonly #equipment: Equipment;
  readonly #programs = new Map<string, Promise<Program>>();
  readonly #peers = new Map<string, Promise<Peer | undefined>>();
  /** The search comes back to each problem many times, and its reference is computed once. */
  readonly #checks = new LRUCache<string, readonly Check[]>({
    maxSize: keptCheckValues,
    sizeCalculation: countValues,
  });
  #current: { readonly key: string; readonly testbed: DeviceTestbed } | undefined;

  constructor(equipment: Equipment) {
    this.#equipment = equipment;
  }

  async describe(): Promise<DeviceInfo> {
    return this.#equipment.device.info;
  }

  ceilings(): Promise<Ceilings> {
    return measureCeilings(this.#equipment.device);
  }

  async compile(source: string): Promise<void> {
    await this.#programOf(source).catch(() => undefined);
  }

  async vendorKernels(name: string, problem: Problem): Promise<VendorKernel[]> {
    const peer = await this.#peerOf(name);
    const plan = await peer?.plan(problem);
    if (!peer || !plan) return [];
    plan.dispose();
    return plan.algorithms.map(({ parameters }) => {
      const choice = { variant: `vendor-${name}`, parameters };
      const identity = { name: kernelName(problem.op, choice), family: problem.op, ...choice };
      return { ...identity, peer: name, library: peer.library };
    });
  }

  /** Sets a problem up, apart from `measure` so that the time does not count against a kernel. */
  async prepare(problem: Problem, mode: Partial<TimingMode>): Promise<void> {
    await this.#testbedFor(problem, mode);
  }

  async measure(job: Job): Promise<Outcome[]> {
    const testbed = await this.#testbedFor(job.problem, job);
    const outcomes = await race(testbed, job, (entrant, resources) =>
      this.#candidateOf(entrant, job.problem, resources),
    );
    // A wrong kernel may have written anywhere, and must not make the next one look wrong.
    if (outcomes.some(({ status }) => status === "wrong-result")) this.#dismantle();
    return outcomes;
  }

  async #testbedFor(problem: Problem, wanted: Partial<TimingMode>): Promise<DeviceTestbed> {
    const { device, families } = this.#equipment;
    const mode = timingModeOn(device.info, wanted);
    const family = familyOf(problem, families);
    const text = schemaOf(family).format(problem);
    const key = JSON.stringify([text, mode]);
    if (this.#current?.key === key) return this.#current.testbed;
    this.#dismantle();
    const checks = this.#checks.get(text) ?? (await checksOf(device, family, problem));
    this.#checks.set(text, checks);
    const testbed = await DeviceTestbed.open(device, family.operands(problem), checks, mode);
    this.#current = { key, testbed };
    return testbed;
  }

  #dismantle(): void {
    this.#current?.testbed.resources.dispose();
    this.#current = undefined;
  }

  async #candidateOf(entrant: Entrant, problem: Problem, resources: Resources): Promise<Candidate> {
    const { device, families } = this.#equipment;
    if ("source" in entrant) {
      const program = await this.#programOf(entrant.source);
      const attempt = { family: familyOf(problem, families), problem, kernel: entrant, program };
      return equipKernel(device, attempt, resources);
    }
    const plan = await (await this.#peerOf(entrant.peer))?.plan(problem);
    if (plan) resources.hold(plan);
    const algorithm = plan?.algorithms.find(
      ({ parameters }) => kernelName(problem.op, { ...entrant, parameters }) === entrant.name,
    );
    if (!algorithm) {
      throw new DeviceError("launch-failed", `${entrant.library} does not offer ${entrant.name}`);
    }
    const allowedError = entrant.forComparison ? comparisonError : undefined;
    return { commands: algorithm.commands, allowedError };
  }

  #programOf(source: string): Promise<Program> {
    const program = this.#programs.get(source) ?? this.#equipment.device.compile(source);
    this.#programs.set(source, program);
    return program;
  }

  #peerOf(name: string): Promise<Peer | undefined> {
    const absent = (error: unknown): undefined => {
      if (!(error instanceof DeviceError && error.fault === "unavailable")) throw error;
    };
    const peer =
      this.#peers.get(name) ?? Promise.resolve(this.#equipment.openPeer?.(name)).catch(absent);
    this.#peers.set(name, peer);
    return peer;
  }
}

function countValues(checks: readonly Check[]): number {
  return checks
    .flatMap(({ inputs, outputs }) => [...Object.values(inputs), ...Object.values(outputs)])
    .flatMap(({ values, axes = [] }) => [values.length, ...axes.map(({ extent }) => extent)])
    .reduce((sum, count) => sum + count, 1);
}
