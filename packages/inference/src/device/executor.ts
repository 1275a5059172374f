import { type BufferRange, type DeviceBuffer, rangeOf } from "@kernelpick/gpu-backend";
import { type Plan, type PlanTensor, type Sizes, type Storage, sizeOf } from "@kernelpick/lowering";
import type { CallRecording, RecordedCall } from "@kernelpick/runtime";
import { bytesFor, product } from "../data-types.js";
import type { StepProfile } from "../session.js";
import { Usage } from "../tuning/usage.js";
import { withCapacities } from "./caches.js";
import { type Constants, isConstant } from "./constants.js";
import type { Context } from "./context.js";
import { dimsOf, Frame } from "./frame.js";
import { LookAhead } from "./look-ahead.js";
import { MemoryPlan } from "./memory-plan.js";
import { type Staleness, StepCalls } from "./step-calls.js";
import { encodeNumbers, storageBytes, storagesOf } from "./steps.js";
import { areEqual, DeviceValue, type HostValue, type Value } from "./values.js";

/** What the caller wants of one run. */
export interface Wishes {
  /** Whether the caller takes an output on the device. */
  isKept(name: string): boolean;
  /** Whether an output is to be read back with the run. */
  isRead(name: string, bytes: number): boolean;
  /** Takes the steps' times. Without it, nothing is measured. */
  readonly profile?: StepProfile[];
}

/** Each step is repeated in a profile, so that the cost of timing it counts for less. */
const profiledRepeats = { cuda: 8, webgpu: 8, wasm: 1 };

/** Runs one plan. From one run to the next it redoes only what the changed sizes and buffers touch. */
export class Executor {
  readonly usage: Usage;
  readonly #context: Context;
  readonly #constants: Constants;
  readonly #plan: Plan;
  readonly #steps: StepCalls;
  /** The storages that steps use, and that each run places anew. */
  readonly #framed: ReadonlySet<Storage>;
  readonly #memoryPlan: MemoryPlan;
  readonly #lookAhead: LookAhead;
  /** The buffers of short lists of sizes, and what they hold. */
  readonly #lists = new Map<Storage, { buffer?: DeviceBuffer; numbers?: readonly number[] }>();
  #recording: CallRecording | undefined;
  #calls: readonly RecordedCall[] = [];
  /** Those of the last run, if it succeeded. */
  #sizes: Sizes | undefined;

  constructor(context: Context, constants: Constants, plan: Plan) {
    const steps = plan.steps.filter((step) => !isConstant(step));
    const used = new Set(steps.flatMap(storagesOf).filter(({ key }) => key === undefined));
    const ends = [...plan.inputs, ...plan.outputs].map(({ storage }) => storage);
    for (const storage of used) if (storage.source?.kind === "values") this.#lists.set(storage, {});
    this.usage = new Usage(steps);
    this.#context = context;
    this.#constants = constants;
    this.#plan = plan;
    this.#framed = new Set(ends.filter((one) => used.has(one) && !this.#lists.has(one)));
    this.#steps = new StepCalls(steps);
    const isPlanned = (one: Storage): boolean =>
      used.has(one) && !one.source && !ends.includes(one);
    this.#memoryPlan = new MemoryPlan(context.memory, steps, isPlanned);
    this.#lookAhead = new LookAhead(context.runtime, plan, this.#steps.kinds);
  }

  /** Loads the weights, while compiling the kernels that runs are likely to need. */
  async load(): Promise<void> {
    this.#lookAhead.compileLikely();
    await this.#constants.load(this.#plan);
  }

  async run(
    given: Sizes,
    inputs: ReadonlyMap<string, Value>,
    wishes: Wishes,
  ): Promise<Map<string, Value>> {
    const { device, memory } = this.#context;
    const limits = { isKept: wishes.isKept, mostBytes: device.info.limits.bindingBytes };
    const sizes = withCapacities(this.#plan.caches, given, inputs, limits);
    const isStale = staleness(this.#sizes, sizes);
    if (!this.#sizes) this.#steps.forget();
    this.#sizes = undefined;
    const frame = new Frame(memory, sizes);
    try {
      const replanned = await this.#memoryPlan.fit(sizes, isStale);
      await this.#writeLists(sizes);
      const placed = await this.#place(frame, inputs);
      const bufferOf = (storage: Storage): DeviceBuffer =>
        (placed.get(storage)?.allocation.buffer ??
          this.#memoryPlan.bufferOf(storage) ??
          this.#constants.bufferOf(storage) ??
          this.#lists.get(storage)?.buffer) as DeviceBuffer;
      const calls = this.#steps.update(sizes, isStale, [...replanned, ...placed.keys()], bufferOf);
      const recording = await this.#record(
        frame.copies.length > 0 ? [...frame.copies, ...calls] : calls,
      );
      const outputs = await this.#replay(recording, { sizes, inputs, placed }, wishes);
      this.#sizes = sizes;
      this.usage.note(sizes);
      return outputs;
    } finally {
      frame.release();
    }
  }

  /** Has the next run choose its kernels afresh. */
  forgetChoices(): void {
    this.#sizes = undefined;
    this.#lookAhead.restart();
  }

  dispose(): void {
    this.#recording?.dispose();
    this.#memoryPlan.dispose();
    for (const { buffer } of this.#lists.values()) if (buffer) this.#context.memory.free(buffer);
  }

  async #writeLists(sizes: Sizes): Promise<void> {
    const { memory } = this.#context;
    for (const [storage, list] of this.#lists) {
      const numbers = numbersOf(storage, sizes);
      if (list.numbers && areEqual(list.numbers, numbers)) continue;
      list.buffer ??= await memory.allocate(storageBytes(storage, sizes));
      memory.write(list.buffer, encodeNumbers(storage.type, numbers));
      list.numbers = numbers;
    }
  }

  async #place(frame: Frame, inputs: Run["inputs"]): Promise<Run["placed"]> {
    const plan = this.#plan;
    const inputOf = ({ name }: PlanTensor): Value => inputs.get(name) as Value;
    const placing = new Map<Storage, Promise<DeviceValue>>(
      plan.caches.map((cache) => [cache.past.storage, frame.cache(cache, inputOf(cache.past))]),
    );
    for (const tensor of [...plan.inputs, ...plan.outputs]) {
      const { storage } = tensor;
      if (!this.#framed.has(storage) || placing.has(storage)) continue;
      placing.set(storage, storage.source ? frame.input(inputOf(tensor)) : frame.output(tensor));
    }
    // The frame can release only what has arrived.
    await Promise.allSettled(placing.values());
    const placed = new Map<Storage, DeviceValue>();
    for (const [storage, value] of placing) placed.set(storage, await value);
    return placed;
  }

  async #record(calls: readonly RecordedCall[]): Promise<CallRecording> {
    this.#recording ??= await this.#context.runtime.record([]);
    if (calls !== this.#calls) await this.#recording.update(calls);
    this.#calls = calls;
    return this.#recording;
  }

  async #replay(recording: CallRecording, run: Run, wishes: Wishes): Promise<Map<string, Value>> {
    const outputs = new Map<string, Value>();
    const reads: Read[] = [];
    for (const tensor of this.#plan.outputs) {
      const output = this.#outputOf(tensor, run, wishes);
      if ("finish" in output) reads.push(output);
      else outputs.set(tensor.name, output);
    }
    try {
      if (wishes.profile) wishes.profile.push(...(await this.#measure(recording)));
      const replaying = recording.replay(reads.map(({ range }) => range));
      this.#lookAhead.compileDecoding(run.sizes);
      for (const [at, bytes] of (await replaying).entries()) {
        const { name, finish } = reads[at] as Read;
        outputs.set(name, finish(bytes));
      }
      return outputs;
    } catch (error) {
      for (const output of outputs.values()) if (output instanceof DeviceValue) output.release();
      throw error;
    }
  }

  #outputOf(tensor: PlanTensor, { sizes, inputs, placed }: Run, wishes: Wishes): Value | Read {
    const { name, storage } = tensor;
    const { type, source } = storage;
    const dims = dimsOf(tensor, sizes);
    const bytes = bytesFor(type, product(dims));
    if (source?.kind === "values") {
      return { type, dims, bytes: encodeNumbers(type, numbersOf(storage, sizes)) };
    }
    if (bytes === 0) return { type, dims, bytes: new Uint8Array() };

    const held = placed.get(storage) ?? (source?.kind === "input" && inputs.get(source.name));
    const finish = (read: ArrayBuffer): HostValue => {
      const dense = held instanceof DeviceValue ? held.fromRange(read).bytes : new Uint8Array(read);
      return { type, dims, bytes: dense, isFresh: true };
    };
    if (!held) {
      const constant = this.#constants.bufferOf(storage) as DeviceBuffer;
      return { name, range: rangeOf(constant, 0, bytes), finish };
    }
    if (!(held instanceof DeviceValue)) return { type, dims, bytes: held.bytes };
    if (held.allocation.isBorrowed || wishes.isRead(name, bytes)) {
      return { name, range: held.range, finish };
    }
    return held.share(dims, held.isDense ? dims : held.room);
  }

  async #measure(recording: CallRecording): Promise<StepProfile[]> {
    await recording.replay();
    const times = await recording.measureMicros(profiledRepeats[this.#context.device.info.backend]);
    const labels = this.#steps.labels();
    const { choices, dispatches } = recording;
    return this.#calls.map((call, at) => ({
      label: labels.get(call) ?? "(a cache's move)",
      op: typeof call[0] === "string" ? call[0] : call[0].op,
      problem: choices[at]?.problem,
      kernel: choices[at]?.kernel,
      dispatches: dispatches[at] ?? 0,
      micros: times[at] ?? 0,
      isOnHost: false,
    }));
  }
}

interface Run {
  readonly sizes: Sizes;
  readonly inputs: ReadonlyMap<string, Value>;
  readonly placed: ReadonlyMap<Storage, DeviceValue>;
}

/** An output on its way to the host. */
interface Read {
  readonly name: string;
  readonly range: BufferRange;
  finish(bytes: ArrayBuffer): HostValue;
}

function numbersOf({ source }: Storage, sizes: Sizes): number[] {
  return source?.kind === "values" ? source.values.map((value) => sizeOf(value, sizes)) : [];
}

/** Tells whether any of some symbols has changed. Without earlier sizes, everything has. */
function staleness(earlier: Sizes | undefined, sizes: Sizes): Staleness {
  if (!earlier) return () => true;
  const changed = new Set(Object.keys(sizes).filter((symbol) => sizes[symbol] !== earlier[symbol]));
  return (symbols) => symbols.some((symbol) => changed.has(symbol));
}
