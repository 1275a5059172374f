import {
  type BufferRange,
  type Command,
  type CommandList,
  type Device,
  type DeviceBuffer,
  rangeOf,
} from "@kernelpick/gpu-backend";
import { CallError } from "./call-error.js";
import type { Engine } from "./engine.js";
import { RecordedJob } from "./recorded-job.js";
import type { CallRecording, Choice, RecordedCall } from "./runtime.js";
import type { Vetting } from "./vetting.js";
import type { Needs } from "./workspace.js";

/** Keeps a device's command list in step with some calls. */
export class Recorder implements CallRecording {
  readonly #engine: Engine;
  readonly #device: Device;
  readonly #vetting: Vetting;
  readonly #list: CommandList;
  #calls: readonly RecordedCall[] = [];
  #jobs: readonly RecordedJob[] = [];
  /** What the list holds. */
  #listed: { jobs: readonly RecordedJob[]; generation: number } | undefined;
  #isDisposed = false;

  constructor(engine: Engine, device: Device, vetting: Vetting) {
    this.#vetting = vetting;
    this.#device = device;
    this.#engine = engine;
    this.#list = device.createCommandList?.() ?? plainList(device);
  }

  get choices(): Choice[] {
    return this.#jobs.map(({ choice }) => choice);
  }

  get dispatches(): number[] {
    return this.#jobs.map(({ dispatches }) => dispatches);
  }

  async update(calls: readonly RecordedCall[]): Promise<void> {
    // Most calls stay where they were, and only the others have to be looked up.
    const [earlierCalls, earlierJobs] = [this.#calls, this.#jobs];
    const displaced = new Map<RecordedCall, RecordedJob | undefined>();
    for (const [at, call] of earlierCalls.entries()) {
      if (call !== calls[at]) displaced.set(call, earlierJobs[at]);
    }
    const jobs = calls.map(
      (call, at) =>
        (call === earlierCalls[at] ? earlierJobs[at] : displaced.get(call)) ??
        new RecordedJob(this.#engine, this.#device, call),
    );
    [this.#calls, this.#jobs] = [[...calls], jobs];

    const plans = new Set(jobs.filter(({ isNew }) => isNew).flatMap((job) => job.plans));
    const verdicts = [...plans].map((plan) => this.#vetting.passes(plan));
    const [, ...passed] = await Promise.all([this.#engine.compile(needsOf(jobs)), ...verdicts]);
    if (passed.every(Boolean) || this.#jobs !== jobs) return;
    this.#calls = [];
    await this.update(calls);
  }

  async replay(
    reads: readonly (GPUBuffer | DeviceBuffer | BufferRange)[] = [],
  ): Promise<ArrayBuffer[]> {
    const ranges = reads.map((read) => this.#rangeOf(read));
    return this.#inTurn((jobs) => {
      const { generation } = this.#engine.workspace;
      if (this.#listed?.jobs !== jobs || this.#listed.generation !== generation) {
        const commands: Command[] = [];
        for (const job of jobs) commands.push(...job.commands(this.#engine.workspace));
        this.#list.set(commands);
        this.#listed = { jobs, generation };
      }
      return this.#list.submit(ranges);
    });
  }

  async measureMicros(repeats: number = 1): Promise<number[]> {
    return this.#inTurn(async (jobs) => {
      const times: number[] = [];
      for (const job of jobs) {
        const commands = Array(repeats).fill(job.commands(this.#engine.workspace)).flat();
        const recording = await this.#device.record(commands);
        times.push((await recording.measureMicros().finally(() => recording.dispose())) / repeats);
      }
      return times;
    });
  }

  dispose(): void {
    this.#isDisposed = true;
    [this.#calls, this.#jobs] = [[], []];
    this.#engine.afterLine(() => this.#list.dispose());
  }

  #inTurn<Result>(action: (jobs: readonly RecordedJob[]) => Promise<Result>): Promise<Result> {
    if (this.#isDisposed) throw new CallError("the recording has been disposed of");
    const jobs = this.#jobs;
    return this.#engine.whenStocked(needsOf(jobs), () => action(jobs));
  }

  #rangeOf(read: GPUBuffer | DeviceBuffer | BufferRange): BufferRange {
    if ("buffer" in read) return read;
    const buffer = this.#engine.backend.bufferOf(read);
    if (typeof buffer === "string") throw new CallError(`what is to be read ${buffer}`);
    return rangeOf(buffer);
  }
}

/** The workspace never gives anything up, so a job that has had commands needs nothing more. */
function needsOf(jobs: readonly RecordedJob[]): Needs {
  const needs = [...new Set(jobs.filter(({ isNew }) => isNew).flatMap((job) => job.needs))];
  return {
    sources: needs.flatMap(({ sources }) => sources),
    // With the largest first, each slot is allocated once.
    slots: needs.flatMap(({ slots }) => slots).sort((one, other) => other.bytes - one.bytes),
  };
}

function plainList(device: Device): CommandList {
  let commands: readonly Command[] = [];
  return {
    set(given: readonly Command[]): void {
      commands = given;
    },
    async submit(reads: readonly BufferRange[]): Promise<ArrayBuffer[]> {
      const running = device.run(commands);
      const [, ...copies] = await Promise.all([running, ...reads.map((one) => device.read(one))]);
      return copies;
    },
    dispose(): void {},
  };
}
