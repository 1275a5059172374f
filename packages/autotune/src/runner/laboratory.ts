import { type Device, DeviceError, type DeviceInfo, type Program } from "@kernelpick/gpu-backend";
import type { Outcome } from "@kernelpick/kernel-cache-nearest";
import { type Check, type Family, kernelName } from "@kernelpick/kernels";
import { formatProblem, type Problem } from "@kernelpick/problem-key";
import { LRUCache } from "lru-cache";
import { familyOf } from "../family-of.js";
import { type Ceilings, measureCeilings } from "../measure/ceilings.js";
import { type Candidate, equipKernel } from "../verify/candidate.js";
import { checksOf } from "../verify/checks-of.js";
import type { Resources } from "../verify/resources.js";
import type { Peer } from "./peer.js";
import { Rig } from "./rig.js";
import type { Entrant, Job, VendorKernel } from "./runner.js";

/** What a worker has to work with. */
export interface Equipment {
  readonly device: Device;
  readonly families: readonly Family[];
  /** Opens a peer by its name. Rejects with a `DeviceError` if it is not to be had. */
  readonly openPeer?: (name: string) => Promise<Peer>;
}

const checkSeed = 1;
/** Above what rounding partial sums to bf16 costs, and far below any wrong layout. */
const comparisonError = 0.01;
const keptCheckValues = 2 ** 25;

/** The worker's side of a runner. Every argument and result is plain data. */
export class Laboratory {
  readonly #equipment: Equipment;
  readonly #programs = new Map<string, Promise<Program>>();
  readonly #peers = new Map<string, Promise<Peer | undefined>>();
  /** The search comes back to each problem many times, and its reference is computed once. */
  readonly #checks = new LRUCache<string, readonly Check[]>({
    maxSize: keptCheckValues,
    sizeCalculation: countValues,
  });
  #current: { readonly key: string; readonly rig: Rig } | undefined;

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
  async prepare(problem: Problem, cache: Job["cache"]): Promise<void> {
    await this.#rigFor(problem, cache);
  }

  async measure(job: Job): Promise<Outcome[]> {
    const rig = await this.#rigFor(job.problem, job.cache);
    const entries = job.entrants.map(
      (entrant) => (resources: Resources) => this.#candidateOf(entrant, job.problem, resources),
    );
    const outcomes = await rig.race(entries, job);
    // A wrong kernel may have written anywhere, and must not make the next one look wrong.
    if (outcomes.some(({ status }) => status === "wrong-result")) this.#dismantle();
    return outcomes;
  }

  async #rigFor(problem: Problem, cache: Job["cache"]): Promise<Rig> {
    const text = formatProblem(problem);
    const key = `${cache} ${text}`;
    if (this.#current?.key === key) return this.#current.rig;
    this.#dismantle();
    const { device, families } = this.#equipment;
    const family = familyOf(problem, families);
    const checks = this.#checks.get(text) ?? (await checksOf(device, family, problem, checkSeed));
    this.#checks.set(text, checks);
    const rig = await Rig.open(device, family.operands(problem), checks, cache);
    this.#current = { key, rig };
    return rig;
  }

  #dismantle(): void {
    this.#current?.rig.resources.dispose();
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
