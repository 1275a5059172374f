import {
  type BufferRange,
  type Command,
  type CommandList,
  type Device,
  type DeviceBuffer,
  rangeOf,
} from "@kernelpick/gpu-backend";
import { CallError } from "./call-error.js";
import { type Engine, statedBy } from "./engine.js";
import type { Job } from "./plan/planner.js";
import type { CallRecording, Choice, RecordedCall } from "./runtime.js";
import type { Needs } from "./workspace.js";

/** A recorded call, with its commands once they are made for a generation of the workspace. */
interface Entry {
  readonly job: Job;
  commands?: readonly Command[];
  generation?: number;
}

/** Keeps a device's command list in step with some calls. */
export class Recorder implements CallRecording {
  readonly #engine: Engine;
  readonly #device: Device;
  readonly #list: CommandList;
  #known = new Map<RecordedCall, Entry>();
  #entries: readonly Entry[] = [];
  /** What the list holds. */
  #listed: { entries: readonly Entry[]; generation: number } | undefined;
  #isDisposed = false;

  constructor(engine: Engine, device: Device) {
    this.#device = device;
    this.#engine = engine;
    this.#list = device.createCommandList?.() ?? plainList(device);
  }

  get choices(): Choice[] {
    return this.#entries.map(({ job }) => job.plan.choice);
  }

  get dispatches(): number[] {
    return this.#entries.map(({ commands = [] }) => commands.length);
  }

  async update(calls: readonly RecordedCall[]): Promise<void> {
    const known = new Map<RecordedCall, Entry>();
    this.#entries = calls.map((call) => {
      const entry = this.#known.get(call) ?? { job: this.#jobFor(call) };
      known.set(call, entry);
      return entry;
    });
    this.#known = known;
    await this.#engine.compile(needsOf(this.#entries));
  }

  async replay(
    reads: readonly (GPUBuffer | DeviceBuffer | BufferRange)[] = [],
  ): Promise<ArrayBuffer[]> {
    const ranges = reads.map((read) => this.#rangeOf(read));
    return this.#inTurn((entries) => {
      const { generation } = this.#engine.workspace;
      if (this.#listed?.entries !== entries || this.#listed.generation !== generation) {
        this.#list.set(entries.flatMap((entry) => this.#commandsOf(entry)));
        this.#listed = { entries, generation };
      }
      return this.#list.submit(ranges);
    });
  }

  async measureMicros(repeats: number = 1): Promise<number[]> {
    return this.#inTurn(async (entries) => {
      const times: number[] = [];
      for (const entry of entries) {
        const commands = Array.from({ length: repeats }, () => this.#commandsOf(entry)).flat();
        const recording = await this.#device.record(commands);
        times.push((await recording.measureMicros().finally(() => recording.dispose())) / repeats);
      }
      return times;
    });
  }

  dispose(): void {
    this.#isDisposed = true;
    [this.#known, this.#entries] = [new Map(), []];
    this.#engine.afterLine(() => this.#list.dispose());
  }

  #inTurn<Result>(action: (entries: readonly Entry[]) => Promise<Result>): Promise<Result> {
    if (this.#isDisposed) throw new CallError("the recording has been disposed of");
    const entries = this.#entries;
    return this.#engine.whenStocked(needsOf(entries), () => action(entries));
  }

  #jobFor([op, call]: RecordedCall): Job {
    if (call.encoder) throw new CallError("a recorded call takes no encoder");
    const job = this.#engine.plannerOf(op).passingJobFor(call, statedBy(op));
    const [array] = job.plan.arrays;
    if (array) throw new CallError(`operand ${array.label} must be a buffer, as it is recorded`);
    return job;
  }

  #commandsOf(entry: Entry): readonly Command[] {
    const { workspace } = this.#engine;
    if (!entry.commands || entry.generation !== workspace.generation) {
      entry.commands = entry.job.plan.commands(entry.job.homes, workspace);
      entry.generation = workspace.generation;
    }
    return entry.commands;
  }

  #rangeOf(read: GPUBuffer | DeviceBuffer | BufferRange): BufferRange {
    if ("buffer" in read) return read;
    const buffer = this.#engine.backend.bufferOf(read);
    if (typeof buffer === "string") throw new CallError(`what is to be read ${buffer}`);
    return rangeOf(buffer);
  }
}

/** The workspace never gives anything up, so a call that has had commands needs nothing more. */
function needsOf(entries: readonly Entry[]): Needs {
  const needs = [
    ...new Set(entries.filter((one) => !one.commands).map(({ job }) => job.plan.needs)),
  ];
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
